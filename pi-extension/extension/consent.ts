// The user's decisions. Consent comes from a dialog or from Pi's command line, and from nowhere else.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Call, type Core, type Decision, type Output, refusal } from "./core.ts";
import { oneLine } from "./draw.ts";

const GRANT_FLAG = "pocketto-grant";
// How the core's refusal begins, as text and as JSON.
const ASKS = /^(Error: .*\[decision-required\](\n|$)|\{.*"code":"DECISION_REQUIRED")/;
/** What a model is told after a refusal, and a user need not be. */
export const ASK_INSTEAD = " Ask what they want instead.";
/** A yes is only for the question that was asked. */
export const CHANGED = "Not done: what the question was about changed while it was being asked. Ask again.";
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
    if (this.#granted.length === 0) return false;
    const { failed, text } = await this.#core.text({ args: ["--version"], dir: ctx.cwd, grants: this.#granted });
    if (!failed) return false;
    const message = `Start Pi again with a correct --${GRANT_FLAG}.\n${text}`;
    if (ctx.hasUI) ctx.ui.notify(message, "error");
    else {
      console.error(message);
      process.exitCode = 1;
    }
    return true;
  }

  get #granted(): string[] {
    return String(this.#pi.getFlag(GRANT_FLAG) ?? "").match(/[^\s,]+/g) ?? [];
  }

  /** Resolves to why the user's consent is missing, or to nothing when it is given. */
  async withheld(ctx: ExtensionContext, decision: Decision, action: string, signal?: AbortSignal) {
    if (this.#granted.includes(decision.id)) return undefined;
    const question = oneLine(decision.question);
    if (!ctx.hasUI) {
      return `Not done: there is nobody to ask "${question}" Only the user can allow it, by starting Pi with --${GRANT_FLAG} ${decision.id}.`;
    }
    const title = `Pocketto: ${question}\n\n${oneLine(action)}`;
    const choice = await ctx.ui.select(title, [NO, YES], { signal, blockedKind: "permission" });
    return choice === YES ? undefined : `Not done: the user declined "${question}"${ASK_INSTEAD}`;
  }

  /** Runs a command, asking first if the core says that it is the user's decision. */
  async run(ctx: ExtensionContext, call: Call): Promise<Output> {
    const output = await this.#core.text({ ...call, grants: this.#granted });
    if (!output.failed || !ASKS.test(output.text)) return output;
    const decision = await this.#decisionOf(call);
    if (!decision) return output;
    const reason = await this.withheld(ctx, decision, `pocketto ${call.args.join(" ")}`, call.signal);
    if (reason) return { failed: true, text: reason };
    if ((await this.#decisionOf(call))?.question !== decision.question) return { failed: true, text: CHANGED };
    return this.#core.text({ ...call, grants: [decision.id] });
  }

  // A refusal changes nothing, so the call can be repeated for its details.
  async #decisionOf(call: Call): Promise<Decision | undefined> {
    const details = refusal(await this.#core.data(call).catch((error: unknown) => error), "DECISION_REQUIRED");
    return details && { id: details.decision, question: details.question };
  }
}
