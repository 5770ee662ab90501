// /pocket: the pipeline at the user's hand, with no model turn.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Box } from "@earendil-works/pi-tui";
import { messageOf } from "../host/errors.js";
import type { Consent } from "./consent.ts";
import type { Core, Output } from "./core.ts";
import type { Developer } from "./develop.ts";
import { component, drawRun, drawTitle, type RunView } from "./draw.ts";
import type { Progress } from "./progress.ts";
import { complete, VERBS } from "./slash-completion.ts";
import type { Status } from "./status.ts";
import { HANDLING } from "./steps.ts";

const KEY = "pocketto";
const RUN_USAGE = "Use: /pocket run [<plan_dir>] [--limit <n>] [--notes <text>]";
const HELP = [
  ...Object.entries(VERBS).map(([verb, does]) => `/pocket ${verb.padEnd(8)} ${does}`),
  "/pocket --help   List the other commands; /pocket help <command> explains one",
].join("\n");

interface Parts {
  core: Core;
  consent: Consent;
  developer: Developer;
  status: Status;
}

type Result = Output & RunView & { account?: string };

export function registerSlashCommand(pi: ExtensionAPI, parts: Parts) {
  let dir = process.cwd();
  let open = true;
  pi.on("session_start", (_event, ctx) => {
    dir = ctx.cwd;
  });
  pi.on("session_shutdown", () => {
    open = false;
  });
  pi.registerEntryRenderer<Result & { typed: string }>(KEY, ({ data }, { expanded }, theme) => {
    if (!data) return undefined;
    const box = new Box(1, 1, (text) => theme.bg(data.failed ? "toolErrorBg" : "toolSuccessBg", text));
    box.addChild(component((width) => drawTitle("/pocket", data.typed, theme, width)));
    box.addChild(component((width) => drawRun(data, expanded || !data.failed, theme, width)));
    return box;
  });
  pi.registerCommand("pocket", {
    description: `Pocketto: ${Object.keys(VERBS).join(", ")}`,
    getArgumentCompletions: (prefix) => complete(prefix, dir, parts.status),
    async handler(typed, ctx) {
      if (await parts.consent.refusesGrants(ctx)) return;
      const answered = answer(typed, ctx);
      // The editor holds back what is typed until a command returns, and /pocket stop must get through.
      if (ctx.mode !== "tui" || !/^\s*run\b/.test(typed)) await answered;
    },
  });

  async function answer(typed: string, ctx: ExtensionContext) {
    const result = await perform(typed, ctx, parts).catch(
      (error): Result => ({ failed: true, text: messageOf(error) }),
    );
    if (!open || !result) return;
    result.text = forUser(result.text);
    const text = (result.account ?? "") + result.text;
    if (ctx.mode === "tui") pi.appendEntry(KEY, { ...result, typed });
    else if (ctx.hasUI) ctx.ui.notify(text, result.failed ? "error" : "info");
    else {
      console.error(text);
      if (result.failed) process.exitCode = 1;
    }
    await parts.developer.stopIfAbandoned();
    await parts.status.refresh(ctx);
  }
}

/** Spells the commands that a result suggests as the user can type them here. */
function forUser(text: string): string {
  return text.replace(/(?<=^ +|^[^|{\n]*: |see `)pocketto (?=[a-z-])/gm, "/pocket ");
}

function words(text: string): string[] {
  return [...text.matchAll(/@?(?:"([^"]*)"|'([^']*)'|(\S+))/g)].map((match) => match[1] ?? match[2] ?? match[3]);
}

async function perform(typed: string, ctx: ExtensionContext, parts: Parts): Promise<Result | undefined> {
  // All that comes before the flags is one path, which may hold spaces.
  const [, word, rest, flags = ""] = /^\s*(\S*)(.*?)(\s--.*)?$/s.exec(typed) ?? [];
  const verb = word || "status";
  const path = rest.trim().replace(/^@?(["']?)(.*)\1$/, "$2");
  if (/^\s*(help(\s+(run|stop))?|(run|stop)\s+(--help|-h))\s*$/.test(typed)) {
    return { failed: false, text: /\brun\b/.test(typed) ? RUN_USAGE : HELP };
  }
  if (!Object.hasOwn(VERBS, verb)) return parts.consent.run(ctx, { args: words(typed), dir: ctx.cwd });
  if (verb === "stop") {
    if (path || flags) throw new Error("Use: /pocket stop");
    if (!parts.developer.running) throw new Error("No phase is being developed.");
    await parts.developer.stop();
    return undefined;
  }
  if (verb === "run") return run(path, flags.trim(), ctx, parts);
  const operands = path ? [path] : await implied(verb, ctx.cwd, parts);
  return parts.consent.run(ctx, { args: [verb, ...operands, ...words(flags)], dir: ctx.cwd });
}

/** What a verb is about when the user names nothing. */
async function implied(verb: string, dir: string, { core, status }: Parts): Promise<string[]> {
  if (!["graph", "close", "approve"].includes(verb)) return [];
  const { planDir, steps } = await core.data<"next">({ args: ["next"], dir });
  let operand = verb === "approve" ? steps.find(({ kind }) => kind === verb)?.args?.[1] : planDir;
  if (!operand && verb === "graph") operand = (await status.plans(dir)).at(-1)?.planDir;
  if (!operand) throw new Error(`There is no plan to ${verb}. Name a path, or see /pocket next.`);
  return [operand];
}

/** Puts to the user the decisions that hold the plan up, and carries out those that they take. */
async function unstick(plan: string, ctx: ExtensionContext, { core, consent }: Parts) {
  const { steps } = await core.data<"next">({ args: plan ? ["next", plan] : ["next"], dir: ctx.cwd });
  for (const step of steps) {
    if (!step.decision || !step.args || HANDLING[step.kind] !== "asked by /pocket run") continue;
    const { failed, withheld, text } = await consent.run(ctx, { args: step.args, dir: ctx.cwd }, step);
    if (failed && !withheld) throw new Error(text);
  }
}

async function run(plan: string, flags: string, ctx: ExtensionContext, parts: Parts): Promise<Result> {
  const { developer } = parts;
  const [valid, limit, notes] = /^(?:--limit[ =]([1-9]\d*)\s*)?(?:--notes[ =](.+))?$/s.exec(flags) ?? [];
  if (valid === undefined) throw new Error(`Cannot read "${flags}". ${RUN_USAGE}, with a limit of 1 or more.`);
  if (developer.running || !ctx.isIdle()) throw new Error("An agent is at work. Wait for it, or interrupt it.");
  await unstick(plan, ctx, parts);
  const { ui, mode } = ctx;
  const onProgress = (progress: Progress) => {
    const view = { progress, text: "" };
    if (mode !== "tui") {
      return ui.setWidget(
        KEY,
        progress.rows.map((row) => `${row.subject}: ${row.trail.at(-1)}, ${row.tokens} tokens`),
      );
    }
    // Not Esc: an extension cannot tell whether that was meant for a menu or a dialog.
    ui.setWidget(KEY, (_tui, theme) =>
      component((width) =>
        [...drawRun(view, true, theme, width - 2), theme.fg("dim", "/pocket stop interrupts")].map(
          (line) => ` ${line}`,
        ),
      ),
    );
  };
  try {
    const result = await developer.develop(ctx, { plan, limit: limit ? Number(limit) : undefined, notes, onProgress });
    const halted = result.progress.rows.some(({ state }) => state === "halted");
    return halted
      ? { ...result, text: `${result.text}\n/pocket run goes on; --notes <text> answers a question.` }
      : result;
  } finally {
    ui.setWidget(KEY, undefined);
  }
}
