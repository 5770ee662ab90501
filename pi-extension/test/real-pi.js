// Runs the real `pi` program offline, in a project and a home of its own.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startModel } from "./scripted-model.js";

assert.ok(Number.parseInt(process.versions.node, 10) >= 22, "Pi needs Node 22: run `npm ci`, then `npm test`");

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PI = join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
export const CLI = join(ROOT, "pi-extension/cli.js");
export const PLAN = "docs/pocket/plans/2026-03-02-word-tally";
export const PLAN_FILE = `${PLAN}/execution-plan.md`;
export const SPEC_FILE = "docs/pocket/spec/2026-03-02-word-tally/word-tally.md";
const EXTENSION = ["-e", join(ROOT, "pi-extension/extension/pocketto.ts")];

/** The example project, cut to its first tasks: T1, then T2 beside T3. With no tasks it has no Pocketto files. */
export async function createWorld(t, script, { tasks = 3, started = true, settings = {} } = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pocketto-pi-")));
  const model = await startModel(script);
  const world = new World(base, model);
  t.after(async () => {
    await world.stopAll();
    model.close();
    fs.rmSync(base, { recursive: true, force: true });
  });
  const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] };
  world.write("../agent/models.json", JSON.stringify({ providers: { mock: provider } }));
  const defaults = { defaultProvider: "mock", defaultModel: "scripted", retry: { enabled: false } };
  world.write("../agent/settings.json", JSON.stringify({ ...defaults, ...settings }));
  world.write("../.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
  world.write("README.md", "A project.\n");
  if (tasks > 0) {
    fs.cpSync(join(ROOT, "testdata/example"), world.dir, { recursive: true });
    const [head, ...packets] = world.read(PLAN_FILE).split(/^(?=### Task \d|## Plan Summary)/m);
    const title = head
      .replace(/^## Execution Overview.*(?=^## Pocket Packets)/ms, "")
      .replace("tasks:** 8", `tasks:** ${tasks}`);
    world.write(PLAN_FILE, (started ? title : title.replace("approved", "draft")) + packets.slice(0, tasks).join(""));
  }
  world.git("init");
  world.git("add", ".");
  world.git("commit", "-m", "Begin");
  if (tasks > 0 && started) {
    world.cli("structure", PLAN_FILE);
    world.cli("log", "init", PLAN);
  }
  return world;
}

class World {
  #sessions = [];

  constructor(base, model) {
    this.base = base;
    this.dir = join(base, "project");
    this.requests = model.requests;
    this.env = {
      PATH: dirname(process.execPath) + delimiter + process.env.PATH,
      HOME: base,
      PI_CODING_AGENT_DIR: join(base, "agent"),
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CEILING_DIRECTORIES: base,
    };
  }

  read = (file) => fs.readFileSync(join(this.dir, file), "utf8");
  has = (file) => fs.existsSync(join(this.dir, file));
  git = (...args) => this.run("git", args);
  cli = (...args) => JSON.parse(this.run(process.execPath, [CLI, ...args, "--json"])).data;

  run(program, args, cwd = this.dir) {
    return execFileSync(program, args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  write(file, text) {
    fs.mkdirSync(dirname(join(this.dir, file)), { recursive: true });
    fs.writeFileSync(join(this.dir, file), text);
  }

  /** Every file outside .git, with its text. */
  files() {
    const names = fs.readdirSync(this.dir, { recursive: true }).filter((name) => !name.startsWith(".git"));
    const files = names.filter((name) => fs.statSync(join(this.dir, name)).isFile());
    return Object.fromEntries(files.map((name) => [name, this.read(name)]));
  }

  /** The first phase's status and its tasks', from the log. */
  statuses() {
    const [phase] = JSON.parse(this.read(`${PLAN}/log.json`)).phases;
    return { phase: phase.status, ...Object.fromEntries(phase.tasks.map(({ id, status }) => [id, status])) };
  }

  /** The first request of each conversation with a role. */
  spawned(role) {
    return this.requests.filter((request) => request.role === role && request.turn === 0);
  }

  /** Runs one prompt in json mode, where nobody can be asked. Every line must parse. */
  async headless(prompt, { flags = [], load = EXTENSION, runtime = process.execPath } = {}) {
    const args = [PI, "--no-session", "--mode", "json", ...load, ...flags, "-p", prompt];
    const running = promisify(execFile)(runtime, args, { cwd: this.dir, env: this.env, maxBuffer: 2 ** 28 });
    running.child.stdin.end();
    const { stdout, stderr } = await running;
    const events = stdout.trimEnd().split("\n").map(JSON.parse);
    return { events, stderr, results: resultsOf(events) };
  }

  /** Starts Pi in rpc mode. `choose` answers each dialog. */
  attended(choose = () => assert.fail("a dialog opened"), load = EXTENSION) {
    const child = spawn(process.execPath, [PI, "--no-session", "--mode", "rpc", ...load], {
      cwd: this.dir,
      env: this.env,
    });
    this.#sessions.push(new Session(child, choose));
    return this.#sessions.at(-1);
  }

  stopAll() {
    return Promise.all(this.#sessions.map((session) => session.quit()));
  }
}

function resultsOf(events) {
  return events
    .filter(({ type }) => type === "tool_execution_end")
    .map(({ isError, result }) => ({ failed: isError, text: result.content[0].text }));
}

class Session extends EventEmitter {
  events = [];
  stderr = "";
  #child;
  #closed;

  constructor(child, choose) {
    super();
    this.#child = child;
    this.#closed = once(child, "close");
    let partial = "";
    child.stderr.on("data", (text) => {
      this.stderr += text;
    });
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const lines = (partial + text).split("\n");
      partial = lines.pop();
      // A line that does not parse throws here, which fails the test.
      for (const event of lines.map(JSON.parse)) {
        this.events.push(event);
        if (event.method === "select") this.send({ type: "extension_ui_response", id: event.id, ...choose(event) });
        this.emit(event.type === "response" ? `${event.command} answered` : event.type, event);
      }
    });
  }

  send(message) {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Sends a message and resolves to the events from then until the named one. */
  async exchange(message, name = `${message.type} answered`) {
    const from = this.events.length;
    this.send(message);
    const ended = await Promise.race([once(this, name).then(() => false), this.#closed]);
    assert.ok(!ended, `Pi ended: ${this.stderr}`);
    return this.events.slice(from);
  }

  /** Resolves to the results of the tools that the prompt led to. */
  async prompt(message) {
    return resultsOf(await this.exchange({ type: "prompt", message }, "agent_settled"));
  }

  /** Resolves to what a slash command showed. */
  async command(message) {
    const events = await this.exchange({ type: "prompt", message });
    return events.findLast(({ method }) => method === "notify")?.message;
  }

  shown(method) {
    return this.events.filter((event) => event.method === method);
  }

  async quit() {
    this.#child.stdin.end();
    await this.#closed;
  }
}

export const yes = () => ({ value: "Yes" });
