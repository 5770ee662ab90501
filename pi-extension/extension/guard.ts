// Carries tool calls to the core's guard, and its verdicts back to Pi.
import { isDeepStrictEqual } from "node:util";
import type { ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../host/errors.js";
import { CHANGED, type Consent } from "./consent.ts";
import type { Core, Decision } from "./core.ts";

export type Role = "implementer" | "reviewer";

export interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
}

interface Verdict {
  action: "allow" | "deny" | "ask";
  reason: string;
  decisions: Decision[];
}

// These change nothing, or meet the core's own checks, so they need not load the module.
const UNGUARDED = new Set(["read", "grep", "find", "ls", "pocketto", "pocketto_develop", "pocketto_review"]);

export class Guard {
  #core: Core;
  #consent: Consent;

  constructor(core: Core, consent: Consent) {
    this.#core = core;
    this.#consent = consent;
  }

  /** Judges a call of the user's own agent. */
  async agent(call: ToolCall, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
    if (UNGUARDED.has(call.toolName)) return undefined;
    let verdict: Verdict;
    try {
      verdict = await this.#judge(call, ctx.cwd);
    } catch (error) {
      // A broken module must not stop work that has nothing to do with Pocketto.
      if (!JSON.stringify([call.toolName, call.input]).includes("pocket")) return undefined;
      return { block: true, reason: `Pocketto could not check this call: ${messageOf(error)}` };
    }
    if (verdict.action === "deny") return { block: true, reason: verdict.reason };
    for (const decision of verdict.decisions) {
      const action = `${call.toolName} ${call.input.command ?? call.input.path ?? ""}`;
      const reason = await this.#consent.withheld(ctx, decision, action, ctx.signal);
      if (reason) return { block: true, reason };
    }
    if (verdict.decisions.length === 0) return undefined;
    return isDeepStrictEqual(await this.#judge(call, ctx.cwd), verdict) ? undefined : { block: true, reason: CHANGED };
  }

  /** Asks what must be asked before a phase is developed. Resolves to the decisions given, and rejects without them. */
  async admitRun(plan: string | undefined, ctx: ExtensionContext, signal: AbortSignal): Promise<string[]> {
    const { decisions } = await this.#judge({ toolName: "pocketto_develop", input: { plan } }, ctx.cwd);
    for (const decision of decisions) {
      const reason = await this.#consent.withheld(ctx, decision, `develop ${plan || "the active plan"}`, signal);
      if (reason) throw new Error(reason);
    }
    return decisions.map(({ id }) => id);
  }

  /** Judges a call of one of our subagents. Pi blocks the call if this rejects. */
  async subagent(call: ToolCall, dir: string, role: Role): Promise<ToolCallEventResult | undefined> {
    if (UNGUARDED.has(call.toolName)) return undefined;
    const { action, reason } = await this.#judge(call, dir, role);
    return action === "allow" ? undefined : { block: true, reason };
  }

  #judge({ toolName, input }: ToolCall, dir: string, role?: Role) {
    return this.#core.data<Verdict>({ args: ["guard"], dir, input: JSON.stringify({ tool: toolName, input, role }) });
  }
}
