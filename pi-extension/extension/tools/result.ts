import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import type { Output } from "../core.ts";
import type { RunView } from "../draw.ts";

export function toolResult<Details>({ failed, text }: Output, details: Details): AgentToolResult<Details> {
  return { content: [{ type: "text", text }], details, isError: failed };
}

export function textOf(result: AgentToolResult<unknown>): string {
  return result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
}

/** A call that was blocked or that threw has only its text. */
export function viewOf(result: AgentToolResult<unknown>): RunView {
  const view = result.details as RunView | undefined;
  return view?.progress ? view : { text: textOf(result) };
}
