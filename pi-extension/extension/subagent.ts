// Subagents: sessions of Pi's SDK in this process, on the user's model, under the guard.
import {
  type AgentSession,
  type AgentSessionEvent,
  createAgentSession,
  DefaultResourceLoader,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  SessionManager,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import type { Guard, Role } from "./guard.ts";
import { keepWhole } from "./keep-whole.ts";
import { requireRecentPi } from "./pi-version.ts";
import { gitTool } from "./tools/git.ts";

const TOOLS: Record<Role, string[]> = {
  implementer: ["read", "bash", "edit", "write"],
  reviewer: ["read", "grep", "find", "ls", "git"],
};

export interface Assignment {
  role: Role;
  dir: string;
  signal: AbortSignal | undefined;
  onActivity(activity: string): void;
  onTokens(count: number): void;
}

/** Gives the subagent a message, and resolves to its whole answer. */
export type Ask = (message: string) => Promise<string>;

export class Subagents {
  #pi: ExtensionAPI;
  #guard: Guard;

  constructor(pi: ExtensionAPI, guard: Guard) {
    this.#pi = pi;
    this.#guard = guard;
  }

  /** Holds one conversation with a new subagent, which has seen nothing of the user's. */
  async converse<Result>(ctx: ExtensionContext, assignment: Assignment, talk: (ask: Ask) => Promise<Result>) {
    requireRecentPi();
    const { signal } = assignment;
    const prompts: string[] = [];
    const session = await this.#create(ctx, assignment, prompts);
    const abort = () => void session.abort();
    signal?.addEventListener("abort", abort);
    session.subscribe((event) => {
      // An abort that came while the prompt was being prepared found no run to stop.
      if (event.type === "turn_start" && signal?.aborted) abort();
      this.#observe(event, assignment);
    });
    try {
      return await talk(async (message) => {
        signal?.throwIfAborted();
        prompts.push(message);
        await session.prompt(message, { expandPromptTemplates: false });
        signal?.throwIfAborted();
        return answerOf(session, assignment.role);
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      session.dispose();
    }
  }

  async #create(ctx: ExtensionContext, { role, dir }: Assignment, prompts: string[]) {
    if (!ctx.model) throw new Error("no model is selected; choose one with /model");
    const settingsManager = SettingsManager.inMemory(
      { ...this.#pi.getSettings(), packages: [], extensions: [] },
      { projectTrusted: ctx.isProjectTrusted() },
    );
    const resourceLoader = new DefaultResourceLoader({
      cwd: dir,
      agentDir: getAgentDir(),
      settingsManager,
      noExtensions: true,
      noSkills: true,
      noPromptTemplates: true,
      noThemes: true,
      extensionFactories: [
        (pi) => {
          pi.on("tool_call", (call) => this.#guard.subagent(call, dir, role));
          pi.on("context", ({ messages }) => ({ messages: keepWhole(prompts, messages) }));
        },
      ],
    });
    await resourceLoader.reload();
    const { session } = await createAgentSession({
      cwd: dir,
      model: ctx.model,
      thinkingLevel: ctx.thinkingLevel,
      // Only the user's own runtime knows --api-key and other extensions' providers, and Pi has no getter for it.
      modelRuntime: Reflect.get(ctx.modelRegistry, "runtime"),
      tools: TOOLS[role],
      customTools: [gitTool(this.#pi, dir)],
      resourceLoader,
      settingsManager,
      sessionManager: SessionManager.inMemory(dir),
    });
    return session;
  }

  #observe(event: AgentSessionEvent, { role, onActivity, onTokens }: Assignment) {
    if (event.type === "tool_execution_start") {
      const { command, path, pattern, args } = event.args ?? {};
      onActivity([event.toolName, command ?? pattern ?? path ?? args].flat().join(" "));
    } else if (event.type === "message_end" && event.message.role === "assistant") {
      const { provider, model, usage } = event.message;
      this.#pi.appendUsage({ kind: "subagent", provider, model, usage, note: `pocketto ${role}` });
      onTokens(usage.totalTokens);
    }
  }
}

// Pi's getLastAssistantText would offer an earlier or a cut-off message in place of a missing answer.
function answerOf(session: AgentSession, role: Role): string {
  const last = session.messages.findLast((message) => message.role === "assistant" || message.role === "user");
  if (last?.role !== "assistant") throw new Error(`the ${role} gave no answer`);
  if (last.stopReason !== "stop") throw new Error(`the ${role} broke off: ${last.errorMessage ?? last.stopReason}`);
  const text = last.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (text.trim() === "") throw new Error(`the ${role} gave no answer`);
  return text.trim();
}
