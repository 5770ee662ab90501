// Takes the steps that `next` offers until only the user's are left. Which step
// is due, and what its outcome means, is the core's to say.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../host/errors.js";
import type { Consent } from "./consent.ts";
import { type Core, type Data, isRefusal, type Output } from "./core.ts";
import type { NextResult, NextStep } from "./core-types.ts";
import type { Guard } from "./guard.ts";
import { newRow, type Progress, type Row, tokensOf, watch } from "./progress.ts";
import type { Status } from "./status.ts";
import { HANDLING } from "./steps.ts";
import type { Ask, Subagents } from "./subagent.ts";

// These two bound what a run can spend on a step that gets nowhere.
const TRIES = 2;
const SUBAGENTS_PER_SUBJECT = 12;
const DEFAULT_LIMIT = 3;
export const ABANDONED = "Stopped, since the plan was abandoned.";

export interface Services {
  core: Core;
  consent: Consent;
  guard: Guard;
  subagents: Subagents;
  status: Status;
}

export interface Order {
  plan?: string;
  /** How many tasks may be worked on at once. */
  limit?: number;
  /** Added to every implementer's packet. */
  notes?: string;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

type Runnable = NextStep & { args: string[] };

/** One subject's share of a run: a task, a phase's pass, or a chore such as opening worktrees. */
interface Track {
  row: Row;
  chore: boolean;
  taken: Runnable[];
  /** The last step ran, and found the work wanting. */
  failed?: boolean;
  remark?: string;
}

/** The commands whose result can find work wanting. Of any other, only the warnings are read. */
type Judging = "verify" | "review record" | "worktree merge";

export class PhaseRun {
  #services: Services;
  #ctx: ExtensionContext;
  #order: Order;
  #plan: string[];
  #title = "";
  #tracks = new Map<string, Track>();
  #jobs = new Map<string, Promise<void>>();
  #warnings = new Set<string>();
  /** What the user allowed for this run, which every call of the core is told. */
  #grants: string[] = [];

  constructor(services: Services, ctx: ExtensionContext, order: Order) {
    this.#services = services;
    this.#ctx = ctx;
    this.#order = order;
    this.#plan = order.plan ? [order.plan] : [];
  }

  get progress(): Progress {
    const tracks = [...this.#tracks.values()].filter(({ chore, row }) => !chore || row.state !== "finished");
    const shown = ({ row, failed }: Track): Row =>
      row.state === "finished" && failed ? { ...row, state: "halted" } : row;
    return structuredClone({ title: this.#title, rows: tracks.map(shown) });
  }

  /** Never rejects, and leaves no subagent or program running. */
  async run(): Promise<Output> {
    const problem = await this.#loop().catch((error): Output => ({ failed: true, text: messageOf(error) }));
    await Promise.all(this.#jobs.values());
    const { aborted, reason } = this.#order.signal;
    if (aborted) return { failed: true, text: reason === ABANDONED ? reason : "Interrupted. Develop again to resume." };
    const tracks = [...this.#tracks.values()];
    const closing = problem?.text ?? (await this.#whatIsLeft());
    const lines = [
      ...tracks.flatMap(({ row, remark }) => (remark ? [`${row.subject}: ${remark}`] : [])),
      ...this.#warnings,
      closing,
    ];
    const failed = problem !== undefined || tracks.some(({ row }) => row.state === "halted");
    return { failed, text: lines.join("\n"), withheld: problem?.withheld };
  }

  /** The run in a few words for each subject, for a reader who did not watch it. */
  get account(): string {
    const { rows } = this.progress;
    const lines = rows.map((row) => `${row.subject}: ${row.trail.join(", ")}`);
    return rows.length === 0 ? "" : `${lines.join("\n")}\nSubagents used ${tokensOf(rows)}.\n`;
  }

  /** Whether the plan has been given up since the run began. */
  async abandoned(): Promise<boolean> {
    const outlook = await this.#services.core.data<"next">(this.#call(["next", ...this.#plan])).catch(() => undefined);
    return outlook?.state === "abandoned";
  }

  #whatIsLeft() {
    const call = this.#call(["next", ...this.#plan]);
    return this.#services.core.text(call).then(({ text }) => text, messageOf);
  }

  /** Resolves to why the plan could not be started, if so. */
  async #loop(): Promise<Output | undefined> {
    const { limit = DEFAULT_LIMIT, signal } = this.#order;
    const { grants, refusal } = await this.#services.guard.admitRun(this.#order.plan, this.#ctx, signal);
    if (refusal) return refusal;
    this.#grants = grants;
    while (!signal.aborted) {
      // A job that ends during `next` may have outdated the step offered for its subject.
      const busy = new Map(this.#jobs);
      const outlook = await this.#look(limit);
      const start = outlook.steps.find((step) => HANDLING[step.kind] === "asked by a run" && step.decision)?.args;
      if (start) {
        const output = await this.#services.consent.run(this.#ctx, this.#call(start));
        if (output.failed) return output;
      } else if (!(await this.#takeSteps(outlook, busy, limit))) {
        const jobs = [...busy.values(), ...this.#jobs.values()];
        if (jobs.length === 0) break;
        await Promise.race(jobs);
      }
    }
    return undefined;
  }

  async #look(limit: number) {
    const args = ["next", ...this.#plan, ...(limit === 1 ? ["--serial"] : [])];
    const outlook = await this.#services.core.data<"next">(this.#call(args));
    await this.#services.status.refresh(this.#ctx);
    if (outlook.planDir) {
      this.#plan = [outlook.planDir];
      this.#title = outlook.planDir.replace(/.*\/(?=.)/, "") + (outlook.phase ? `, phase ${outlook.phase}` : "");
    }
    return outlook;
  }

  /**
   * Starts the long steps that have a worktree to themselves. Any other step is
   * awaited, which outdates the outlook: then it resolves to true.
   */
  async #takeSteps({ steps, group }: NextResult, busy: Map<string, unknown>, limit: number) {
    for (const step of steps.filter(isRunnable)) {
      const key = step.subject ?? step.kind;
      const track = this.#tracks.get(key) ?? { row: newRow(key), chore: !step.subject, taken: [] };
      if (busy.has(key) || this.#jobs.has(key) || track.row.state === "halted") continue;
      const long = step.role !== undefined || HANDLING[step.kind] === "long";
      if (long && group.includes(key)) {
        if (this.#jobs.size >= limit) continue;
        const job = this.#take(step, track).finally(() => this.#jobs.delete(key));
        this.#jobs.set(key, job);
      } else if (!long || busy.size + this.#jobs.size === 0) {
        await this.#take(step, track);
        return true;
      }
    }
    return false;
  }

  /** A step that fails halts its subject; the others go on. */
  async #take(step: Runnable, track: Track) {
    const { row } = track;
    this.#tracks.set(row.subject, track);
    // A chore is rightly due again once a task has moved.
    for (const other of this.#tracks.values()) if (other.chore && !track.chore) other.taken = [];
    // So are a phase's tests, once there is more finished work.
    const finishes = step.kind === "merge" || step.kind === "done";
    if (finishes) for (const other of this.#tracks.values()) other.taken = other.taken.filter(isNotVerify);
    try {
      if (getsNowhere(step, track.taken)) {
        throw new Error([`"${step.kind}" gets no further.`, track.remark ?? row.activity].join(" ").trim());
      }
      track.taken.push(step);
      track.failed = false;
      row.trail.push(step.kind);
      Object.assign(row, { state: "running", activity: "" });
      this.#show();
      await (step.role ? this.#delegate(step, track) : this.#command(step.args, track));
      row.state = "finished";
    } catch (error) {
      row.state = "halted";
      track.remark = `stopped: ${messageOf(error)}`;
    }
    this.#show();
  }

  async #command(args: string[], track: Track, input?: string) {
    const { row } = track;
    const onProgress = watch(row, this.#show).onActivity;
    const outcome = await this.#services.core.data<Judging>({ ...this.#call(args), input, onProgress });
    for (const { message } of outcome.warnings) this.#warnings.add(`warning: ${message}`);
    track.failed = hasFailed(outcome);
    if (track.failed) row.trail.push(`${row.trail.pop()} failed`);
  }

  async #delegate(step: Runnable, track: Track) {
    const { core, subagents } = this.#services;
    const { prompt, dir } = await core.data<"packet">(this.#call(step.args));
    const { then } = step;
    const assignment = { dir, signal: this.#order.signal, ...watch(track.row, this.#show) };
    if (then) {
      const review = (ask: Ask) => this.#review(ask, prompt, then.args, track);
      return subagents.converse(this.#ctx, { ...assignment, role: "reviewer" }, review);
    }
    const notes = this.#order.notes ? `\n## NOTES\n\n${this.#order.notes}\n` : "";
    const answer = await subagents.converse(this.#ctx, { ...assignment, role: "implementer" }, (ask) =>
      ask(prompt + notes),
    );
    const report = await core.data<"report">({
      ...this.#call(["report", ...this.#plan, track.row.subject]),
      input: answer,
    });
    if (report.halts) throw new Error(report.summary);
    if (report.noteworthy) track.remark = report.summary;
    track.row.activity = report.summary;
  }

  /** Records the reviewer's answer as it is. One that the core cannot read, or that is incomplete, goes back. */
  async #review(ask: Ask, prompt: string, record: string[], track: Track) {
    let message = prompt;
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#command(record, track, await ask(message));
      } catch (error) {
        const incomplete = isRefusal(error, "QUESTIONS_UNANSWERED");
        if (!(incomplete || isRefusal(error, "BAD_REVIEW_INPUT")) || attempt === TRIES) throw error;
        const request = incomplete
          ? "Look into these, then give your whole judgement again, as only JSON."
          : "Give the same judgement again, as only that JSON.";
        message = `${messageOf(error)}\n${request}`;
      }
    }
  }

  #call(args: string[]) {
    return { args, dir: this.#ctx.cwd, signal: this.#order.signal, grants: this.#grants };
  }

  #show = () => this.#order.onProgress(this.progress);
}

function isRunnable(step: NextStep): step is Runnable {
  return step.args !== null && step.decision === undefined;
}

function isNotVerify(step: Runnable): boolean {
  return step.kind !== "verify";
}

function getsNowhere(step: Runnable, taken: Runnable[]): boolean {
  const same = (other: Runnable) => other.kind === step.kind && String(other.args) === String(step.args);
  const repeated = taken.length >= TRIES && taken.slice(-TRIES).every(same);
  return repeated || (step.role !== undefined && taken.filter((other) => other.role).length >= SUBAGENTS_PER_SUBJECT);
}

function hasFailed(result: Data<Judging>): boolean {
  if ("merged" in result) return !result.merged;
  if ("blocks" in result) return result.blocks === true;
  return "status" in result && result.status === "failed";
}
