// A model on loopback that speaks the OpenAI completions protocol and follows a script.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const call = (name, input) => ({ calls: [[name, input]] });
export const bash = (command) => call("bash", { command });
export const pocketto = (...args) => call("pocketto", { args });
export const NO_FINDINGS = '{"findings": []}';

/** The answer of a reviewer who finds nothing wrong, also in the questions of its packet. */
export function cleanReview({ prompt }) {
  const form = /answer to every question: (.*)/.exec(prompt)?.[1];
  return form ? `{"findings": [], ${form.replaceAll("…", "It is as it should be.")}}` : NO_FINDINGS;
}

const textOf = ({ content }) => (Array.isArray(content) ? content.map((part) => part.text).join("") : (content ?? ""));

/** The turns of an implementer that writes its packet's files, with a test that passes, and commits them. */
export function implement({ prompt }) {
  const [, code, test] = /Files in scope: (\S+), (\S+)/.exec(prompt);
  const write = `mkdir -p lib test bin && echo '# work' >> ${code} && echo true > ${test}`;
  return [bash(`${write} && git add ${code} ${test} && git commit -qm work`), "DONE"];
}

/**
 * `script(conversation)` returns the conversation's turns: text, `{ calls }`, `{ status }` for an HTTP error, or a
 * function that resolves to one. The user's agent is the role "main"; each of its prompts starts the turns again.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const conversation = describe(await json(request));
    requests.push(conversation);
    const turn = script(conversation)[conversation.turn] ?? "That is all.";
    answer(response, typeof turn === "function" ? await turn(conversation) : turn, requests.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    requests,
    url: `http://127.0.0.1:${server.address().port}/v1`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function describe({ messages, tools = [] }) {
  const names = tools.map((tool) => tool.function.name);
  const main = names.includes("pocketto");
  const isUser = ({ role }) => role === "user";
  const start = main ? messages.findLastIndex(isUser) : messages.findIndex(isUser);
  const prompt = textOf(messages[start]);
  const helper = names.includes("git") ? "reviewer" : "implementer";
  const number = /^### Task (\d+)/m.exec(prompt)?.[1];
  return {
    role: main ? "main" : names.length === 0 ? "summarizer" : helper,
    subject: number ? `T${number}` : "phase",
    prompt,
    turn: messages.slice(start).filter(({ role }) => role === "assistant").length,
    results: messages.filter(({ role }) => role === "tool").map(textOf),
    everything: messages.map(textOf).join("\n"),
    tools,
  };
}

function answer(response, turn, serial) {
  if (turn.status) return response.writeHead(turn.status).end('{"error": {"message": "the model is down"}}');
  const calls = turn.calls?.map(([name, input], index) => ({
    index,
    id: `call-${serial}-${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const delta = calls ? { tool_calls: calls } : { content: turn.text ?? turn };
  const finish = turn.finish ?? (calls ? "tool_calls" : "stop");
  const usage = { prompt_tokens: turn.tokens ?? 900, completion_tokens: 100 };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`);
  response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: {}, finish_reason: finish }], usage })}\n\n`);
  response.end("data: [DONE]\n\n");
}
