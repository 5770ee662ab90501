// A project, a home and a copy of the plugin for the real `claude` program, offline.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PLAN = "docs/pocket/plans/2026-03-02-word-tally";
const CLAUDE = join(ROOT, "conformance/tools/node_modules/.bin/claude");
const SHIPPED = [".claude-plugin", "claude-plugin", "skills", "pi-extension", "wasm/pocketto.wasm", "package.json"];

/** The example project with its plan started. The plugin's path needs quoting in a shell. */
export function createWorld(t) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "claude-world-")));
  t.after(() => fs.rmSync(base, { recursive: true, force: true }));
  const [dir, plugin] = [join(base, "project"), join(base, "the user's plugin")];
  for (const name of SHIPPED) fs.cpSync(join(ROOT, name), join(plugin, name), { recursive: true });
  fs.cpSync(join(ROOT, "testdata/example"), dir, { recursive: true });
  fs.writeFileSync(join(base, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
  const env = {
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
    HOME: base,
    TMPDIR: base,
    CLAUDE_CONFIG_DIR: join(base, "claude"),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: base,
  };
  const run = (program, ...args) => execFileSync(program, args, { cwd: dir, env, encoding: "utf8", stdio: "pipe" });
  const cli = (...args) => run(process.execPath, join(ROOT, "pi-extension/cli.js"), ...args);
  async function claude(args, more = {}) {
    const running = promisify(execFile)(CLAUDE, args, { cwd: dir, env: { ...env, ...more } });
    running.child.stdin.end();
    return (await running).stdout;
  }
  run("git", "init");
  run("git", "add", ".");
  run("git", "commit", "-m", "Begin");
  cli("structure", `${PLAN}/execution-plan.md`);
  cli("log", "init", PLAN);
  return { base, dir, plugin, env, cli, claude };
}

/**
 * A model on loopback. `scripts` maps a text of a conversation's first message to the tool calls to make, one a turn.
 * `seen` keeps the last request of each.
 */
export async function startModel(t, scripts) {
  const seen = {};
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : {};
    const key =
      body.tools?.length && Object.keys(scripts).find((text) => JSON.stringify(body.messages[0]).includes(text));
    if (key) seen[key] = body;
    const turn = body.messages?.filter(({ role }) => role === "assistant").length;
    const [name, input] = scripts[key]?.[turn] ?? [];
    const block = name ? { type: "tool_use", id: `call_${key}_${turn}`, name, input: {} } : { type: "text", text: "" };
    const delta = name
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text: "Done." };
    const usage = { input_tokens: 1, output_tokens: 1 };
    const events = [
      {
        type: "message_start",
        message: { id: `m_${key}_${turn}`, type: "message", role: "assistant", model: body.model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const results = (key) =>
    seen[key].messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => JSON.stringify(content));
  return {
    seen,
    results,
    env: { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`, ANTHROPIC_API_KEY: "none" },
  };
}
