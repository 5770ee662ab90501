// The user's decisions. Consent comes from a dialog or from Pi's command line, and from nowhere else.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Call, Core, Output } from "./core.ts";
import type { DecisionAsked, NextStep } from "./core-types.ts";
import { oneLine } from "./draw.ts";

const GRANT_FLAG = "pocketto-grant";
const NO = "No";
const YES = "Yes";

export class Consent {
  #pi: ExtensionAPI;
  #core: Core;

  constructor(pi: ExtensionAPI, core: Core) {
    this.#pi = pi;
    this.#core = core;
    pi.registerFlag(GRANT_FLAG, {
      type: "string",
      description: "Pocketto decisions to take without asking, such as start,close",
    });
    // An unattended run would otherwise learn of a misspelt grant when it came to that decision.
    pi.on("input", async (_event, ctx) => ((await this.refusesGrants(ctx)) ? { action: "handled" } : undefined));
  }

  /** Tells the user if the core does not know one of their grants, which any call shows. */
  async refusesGrants(ctx: ExtensionContext): Promise<boolean> {
    if (this.granted.length === 0) return false;
    const { failed, text } = await this.#core.text({ args: ["--version"], dir: ctx.cwd, grants: this.granted });
    if (!failed) return false;
    const message = `Start Pi again with a correct --${GRANT_FLAG}.\n${text}`;
    if (ctx.hasUI) ctx.ui.notify(message, "error");
    else {
      console.error(message);
      process.exitCode = 1;
    }
    return true;
  }

  /** The kinds of decision that the user allowed when starting Pi. */
  get granted(): string[] {
    return String(this.#pi.getFlag(GRANT_FLAG) ?? "").match(/[^\s,]+/g) ?? [];
  }

  /** Resolves to why the user's consent is missing, or to nothing when it is given. */
  async withheld(
    ctx: ExtensionContext,
    asked: DecisionAsked,
    action: string,
    signal?: AbortSignal,
  ): Promise<Output | undefined> {
    const question = oneLine(asked.question);
    if (!ctx.hasUI) {
      const remedy = `Only the user can allow it, by starting Pi with --${GRANT_FLAG} ${asked.id}.`;
      return {
        failed: true,
        withheld: "nobody to ask",
        text: `Not done: there is nobody to ask "${question}" ${remedy}`,
      };
    }
    const title = `Pocketto: ${question}\n\n${oneLine(action)}`;
    const choice = await ctx.ui.select(title, [NO, YES], { signal, blockedKind: "permission" });
    if (choice === YES) return undefined;
    return { failed: true, withheld: "declined", text: `Not done: the user declined "${question}"` };
  }

  /**
   * Runs a command, asking first if the core says that it is the user's decision. The core refuses
   * the grant if anything changed meanwhile. A step that offers the command may word the question more fully.
   */
  async run(ctx: ExtensionContext, call: Call, step?: NextStep): Promise<Output> {
    const { asked, ...output } = await this.#core.text({ ...call, grants: this.granted });
    if (!asked) return output;
    const question = step?.decision?.question === asked.question ? step.summary : asked.question;
    const refusal = await this.withheld(ctx, { ...asked, question }, `pocketto ${call.args.join(" ")}`, call.signal);
    if (refusal) return refusal;
    const { failed, text } = await this.#core.text({ ...call, grants: [...this.granted, asked.grant] });
    return { failed, text };
  }
}

/** An output's text for a model, which must not look for a way round a no. */
export function forModel({ text, withheld }: Output): string {
  return withheld === "declined" ? `${text} Ask what they want instead.` : text;
}
