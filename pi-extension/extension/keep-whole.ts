// Pi compacts a long conversation by replacing its oldest messages with a summary. A subagent's oldest
// message is its packet, which it is judged by word for word, so each request gets it back.
import type { ContextEvent } from "@earendil-works/pi-coding-agent";

type Messages = ContextEvent["messages"];

/** The messages, led by those of the prompts that a compaction took away. */
export function keepWhole(prompts: string[], messages: Messages): Messages {
  // Only we write as the user, and a compaction takes from the front.
  const kept = messages.filter(({ role }) => role === "user").length;
  const lost = prompts.slice(0, Math.max(prompts.length - kept, 0));
  return [...lost.map((content) => ({ role: "user", content, timestamp: 0 }) as const), ...messages];
}
