// Keeps the user and the model aware of an active plan.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Core } from "./core.ts";
import type { StatusPlan } from "./core-types.ts";
import { oneLine } from "./draw.ts";
import { findArtifacts } from "./project.ts";

const KEY = "pocketto";

export class Status {
  #core: Core;
  #line: string | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  attach(pi: ExtensionAPI) {
    let sinceCompaction: string | undefined;
    pi.on("session_start", (_event, ctx) => this.refresh(ctx));
    pi.on("turn_end", (_event, ctx) => this.refresh(ctx));
    pi.on("before_agent_start", async (event, ctx) => {
      sinceCompaction = undefined;
      const brief = await this.#brief(ctx);
      if (brief) event.systemPromptOptions.sections[KEY] = brief;
    });
    // The section dates from the start of the run, and a compaction drops the results that came after it.
    pi.on("session_compact", async (_event, ctx) => {
      sinceCompaction = await this.#brief(ctx);
    });
    pi.on("context", ({ messages }) => {
      if (!sinceCompaction) return undefined;
      const at = messages.findIndex(({ role }) => role === "compactionSummary") + 1;
      const content = `Pocketto, at the time of this summary:\n${sinceCompaction}`;
      const note = { role: "custom", customType: KEY, content, display: false, timestamp: 0 } as const;
      return { messages: messages.toSpliced(at, 0, note) };
    });
  }

  async plans(dir: string): Promise<StatusPlan[]> {
    return (await this.#read(dir))?.plans ?? [];
  }

  async refresh(ctx: ExtensionContext) {
    if (!ctx.hasUI) return;
    const { ui } = ctx;
    const line = describe((await this.plans(ctx.cwd)).filter(({ active }) => active));
    if (line !== this.#line) ui.setStatus(KEY, line);
    this.#line = line;
  }

  async #brief(ctx: ExtensionContext) {
    const report = await this.#read(ctx.cwd, "--brief");
    return report?.resumable ? report.brief?.trimEnd() : undefined;
  }

  /** Nobody asked for this, so a failure is left for the next command to report. */
  async #read(dir: string, ...flags: string[]) {
    if (!findArtifacts(dir)) return undefined;
    return this.#core.data<"status">({ args: ["status", ...flags], dir }).catch(() => undefined);
  }
}

function describe(plans: StatusPlan[]): string | undefined {
  if (plans.length !== 1) return plans.length === 0 ? undefined : `pocket: ${plans.length} plans active`;
  const [{ planId, stage, tasksDone, taskCount, phase, phaseCount, blockers }] = plans;
  const parts = [
    `pocket: ${planId.replace(/^\d{4}-\d\d-\d\d-/, "")}`,
    phase && phaseCount !== 1 && `phase ${phase}/${phaseCount}`,
    `${tasksDone}/${taskCount} tasks`,
    blockers.length > 0 ? `${blockers.map(({ subject }) => subject).join(", ")} blocked` : stage,
  ];
  return oneLine(parts.filter(Boolean).join(" · "));
}
