// Carries tool calls to the core's guard, and its verdicts back to Pi.
import type { ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../host/errors.js";
import { type Consent, forModel } from "./consent.ts";
import type { Core, Output } from "./core.ts";
import type { GuardResult } from "./core-types.ts";

export type Role = "implementer" | "reviewer";

export interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
}

/** The kinds of decision that the user has given, or why the call may not go ahead. */
export interface Admission {
  grants: string[];
  refusal?: Output;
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
    let verdict: GuardResult;
    try {
      verdict = await this.#judge(call, ctx.cwd, { grants: this.#consent.granted });
    } catch (error) {
      // A broken module must not stop work that has nothing to do with Pocketto.
      if (!JSON.stringify([call.toolName, call.input]).includes("pocket")) return undefined;
      return { block: true, reason: `Pocketto could not check this call: ${messageOf(error)}` };
    }
    const action = `${call.toolName} ${call.input.command ?? call.input.path ?? ""}`;
    const { refusal } = await this.#settle(verdict, call, ctx, action, ctx.signal);
    return refusal && { block: true, reason: forModel(refusal) };
  }

  /** Asks what must be asked before a phase is developed. */
  async admitRun(plan: string | undefined, ctx: ExtensionContext, signal: AbortSignal): Promise<Admission> {
    const call = { toolName: "pocketto_develop", input: { plan } };
    const verdict = await this.#judge(call, ctx.cwd, { grants: this.#consent.granted });
    return this.#settle(verdict, call, ctx, `develop ${plan || "the active plan"}`, signal);
  }

  /** Puts a verdict's questions to the user, and their answers to the core, which has the last word. */
  async #settle(
    verdict: GuardResult,
    call: ToolCall,
    ctx: ExtensionContext,
    action: string,
    signal?: AbortSignal,
  ): Promise<Admission> {
    const { granted } = this.#consent;
    const given = verdict.decisions;
    for (const asked of given) {
      const refusal = await this.#consent.withheld(ctx, asked, action, signal);
      if (refusal) return { grants: [], refusal };
    }
    const grants = [...granted, ...given.map(({ grant }) => grant)];
    const last = verdict.action === "ask" ? await this.#judge(call, ctx.cwd, { grants }) : verdict;
    if (last.action !== "allow") return { grants: [], refusal: { failed: true, text: last.reason ?? "" } };
    return { grants: [...granted, ...given.map(({ id }) => id)] };
  }

  /** Judges a call of one of our subagents. Pi blocks the call if this rejects. */
  async subagent(call: ToolCall, dir: string, role: Role): Promise<ToolCallEventResult | undefined> {
    if (UNGUARDED.has(call.toolName)) return undefined;
    const { action, reason } = await this.#judge(call, dir, { role });
    return action === "allow" ? undefined : { block: true, reason: reason ?? "" };
  }

  #judge({ toolName, input }: ToolCall, dir: string, { role, grants }: { role?: Role; grants?: string[] }) {
    const request = JSON.stringify({ tool: toolName, input, role });
    return this.#core.data<"guard">({ args: ["guard"], dir, input: request, grants });
  }
}
