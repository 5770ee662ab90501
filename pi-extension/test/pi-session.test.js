import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createWorld, PLAN, PLAN_FILE, ROOT, yes } from "./real-pi.js";
import { bash, call, cleanReview, pocketto } from "./scripted-model.js";

const LOG = `${PLAN}/log.json`;

/** A copy of the extension over another module, or over none. */
function withModule(world, bytes) {
  const copy = join(world.base, "package");
  for (const part of ["package.json", "pi-extension"]) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  mkdirSync(join(copy, "wasm"));
  writeFileSync(join(copy, "wasm/pocketto.wasm"), bytes);
  return ["-e", join(copy, "pi-extension/extension/pocketto.ts")];
}

/** Loads a test's own extension after ours. */
function beside(world, source) {
  world.write("../other.ts", source);
  return ["-e", join(ROOT, "pi-extension/extension/pocketto.ts"), "-e", join(world.base, "other.ts")];
}

const SPAWNER = `export default (pi) => pi.registerTool({
  name: "subagent", label: "subagent", description: "Spawns", parameters: { type: "object", properties: {} },
  execute: async () => ({ content: [{ type: "text", text: "spawned" }], details: {} }),
});`;

test("the guard blocks what only Pocketto may do, and lets the rest pass", async (t) => {
  const blocked = () => [
    call("write", { path: LOG, content: "\ud800" }),
    call("write", { path: pathToFileURL(join(world.dir, LOG)).href.replace("log.", "l%6Fg."), content: "{}" }),
    call("edit", { path: `@${LOG}`, edits: [{ oldText: "WAITING", newText: "DONE" }] }),
    call("write", { path: `${PLAN}/execution-plan/tasks/T1-split-text-into-words.md`, content: "" }),
    bash(`cd ${PLAN} && sed -i s/WAITING/DONE/ log.js*`),
    bash("npx --offline pocketto-pi log close ."),
    call("subagent", { agent: "worker", task: "Implement T1" }),
  ];
  const passed = () => [
    call("read", { path: LOG }),
    bash(`cat ${LOG} > log.json`),
    call("subagent", { agent: "scout", task: "Find where T1 lines are billed" }),
    call("subagent", { agent: "worker", task: world.cli("packet", PLAN, "T1").prompt }),
  ];
  const world = await createWorld(t, () => turns);
  const turns = [...blocked(), ...passed()];
  const before = world.files();
  const { results } = await world.headless("Go", { load: beside(world, SPAWNER) });
  assert.deepEqual(
    results.map(({ failed }) => failed),
    [...Array(7).fill(true), ...Array(4).fill(false)],
  );
  for (const { text } of results.slice(0, 7)) assert.match(text, /: pocketto( next| structure| packet|$)/);
  assert.deepEqual(world.files(), { ...before, "log.json": before[LOG] });
});

test("while a command runs tests, Pi answers, shows its progress and can abort it", async (t) => {
  const world = await createWorld(t, () => [pocketto("verify", PLAN, "T1")], { tasks: 1 });
  world.write("test/split.sh", "sleep 600");
  world.git("add", "test");
  world.git("commit", "-m", "Hang");
  const pi = world.attended();
  const updates = await pi.exchange({ type: "prompt", message: "Go" }, "tool_execution_update");
  assert.equal(
    updates.find(({ partialResult }) => partialResult).partialResult.content[0].text,
    "running: sh test/split.sh",
  );
  assert.match(await pi.command("/pocket status"), /executing/);
  const ended = await pi.exchange({ type: "abort" }, "tool_execution_end");
  assert.ok(ended.find(({ type }) => type === "tool_execution_end").isError);
  assert.ok(!world.has(`${PLAN}/reviews`));
});

// Exports a memory, an empty _initialize, and a run that is one `unreachable`.
const TRAPPING_MODULE = Buffer.concat([
  Buffer.from("0061736d01000000" + "01080260000060017f00" + "0303020001" + "0503010001" + "071e03", "hex"),
  Buffer.from("\x06memory\x02\x00\x0b_initialize\x00\x00\x03run\x00\x01"),
  Buffer.from("0a080202000b0300000b", "hex"),
]);

test("a module that traps fails Pocketto's calls, and Pi goes on", async (t) => {
  const turns = [pocketto("status"), call("pocketto_develop", {}), bash(`echo > ${LOG}`), bash("echo alive")];
  const world = await createWorld(t, () => turns, { tasks: 1 });
  const pi = world.attended(undefined, withModule(world, TRAPPING_MODULE));
  const results = await pi.prompt("Go");
  for (const { failed, text } of results.slice(0, 3))
    assert.ok(failed && /stopped unexpectedly: unreachable/.test(text), text);
  assert.deepEqual(results[3], { failed: false, text: "alive\n" });
  assert.match(await pi.command("/pocket status"), /stopped unexpectedly/);
  assert.deepEqual(
    pi.events.filter(({ type }) => type === "extension_error"),
    [],
  );
});

test("without Pocketto files the extension is silent, and its tools cost under 4,000 characters", async (t) => {
  const world = await createWorld(t, () => [call("write", { path: "log.json", content: "{}" })], { tasks: 0 });
  const pi = world.attended();
  assert.equal((await pi.prompt("Go"))[0].failed, false);
  assert.deepEqual(
    pi.events.filter(({ type }) => type.startsWith("extension_")),
    [],
  );
  assert.equal(pi.stderr, "");
  const { everything, tools } = world.requests.at(-1);
  assert.doesNotMatch(everything.replaceAll(world.base, "").replaceAll(ROOT, ""), /pocket/i);

  const ours = tools.filter((tool) => tool.function.name.startsWith("pocketto"));
  assert.deepEqual(
    ours.map((tool) => tool.function.name),
    ["pocketto", "pocketto_develop", "pocketto_review"],
  );
  t.diagnostic(`the tools take ${JSON.stringify(ours).length} characters`);
  assert.ok(JSON.stringify(ours).length < 4000);
});

test("the brief status is in the model's context, and is current after a compaction", async (t) => {
  const block = pocketto("log", "update", PLAN, "index.md", "BLOCKED", "--task", "T1", "--reason", "no key");
  const script = ({ role, prompt }) => {
    if (role === "summarizer") return ["Things happened."];
    // A turn that fills the context makes Pi compact before the next.
    return prompt === "Block it" ? [block, { ...bash("echo full"), tokens: 127_000 }] : [];
  };
  const world = await createWorld(t, script, { settings: { compaction: { keepRecentTokens: 1 } } });
  const pi = world.attended();
  await pi.prompt("Block it");
  assert.match(
    world.requests[0].everything,
    /executing, 0\/3 tasks\n- Commit the plan's records\n.* records commit .*\n- Give an implementer the packet of T1/,
  );
  assert.match(world.requests.at(-1).everything, /Things happened.*T1 blocked: no key/s);
  await pi.prompt("Where were we?");
  assert.match(world.requests.at(-1).everything, /T1 blocked: no key/);
  assert.doesNotMatch(world.requests.at(-1).everything, /at the time of this summary/);
});

test("/pocket takes a plan from draft to closeout with no turn of the user's model", async (t) => {
  const script = ({ role }) =>
    role === "reviewer"
      ? [cleanReview]
      : [bash("mkdir test && echo true > test/split.sh && git add test && git commit -qm work")];
  const world = await createWorld(t, script, { tasks: 1, started: false });
  const pi = world.attended(yes);
  assert.match(await pi.command("/pocket"), /word-tally +draft/);
  assert.match(await pi.command("/pocket next"), /Ask the user: Approve/);
  assert.match(await pi.command("/pocket graph"), /flowchart/);
  assert.match(await pi.command("/pocket frobnicate"), /is not a command.*`\/pocket --help`/s);
  assert.match(await pi.command("/pocket help"), /^\/pocket run /m);
  assert.match(await pi.command("/pocket --help"), /^ +structure /m);
  assert.match(await pi.command("/pocket next"), /^ +\/pocket approve /m);
  assert.match(await pi.command("/pocket new spec 'Dark mode'"), /dark-mode\.md/);
  assert.match(await pi.command("/pocket run --limit 0"), /Use: \/pocket run/);
  await pi.command(`/pocket approve @"${PLAN_FILE}"`);
  assert.match(await pi.command("/pocket approve"), /no plan to approve/);
  assert.match(await pi.command(`/pocket run ${PLAN} --limit 1`), /Ask the user: Close/);
  assert.equal(pi.shown("setStatus").at(-1).statusText, "pocket: word-tally · 1/1 tasks · review");
  await pi.command("/pocket close");
  assert.ok(world.has(`${PLAN}/closeout.md`));
  assert.equal(JSON.parse(await pi.command("/pocket check --json")).command, "check");
  assert.match(await pi.command("/pocket graph"), /flowchart/);
  assert.deepEqual(world.spawned("main"), []);
});

test("/pocket run asks about a blocked task, and takes notes for its implementer", async (t) => {
  const world = await createWorld(t, () => ["NEEDS_CONTEXT: which key?"], { tasks: 1 });
  world.cli("log", "update", PLAN, "index.md", "BLOCKED", "--task", "T1", "--reason", "no key");
  let answer = { value: "No" };
  const pi = world.attended(() => answer);
  await pi.command("/pocket run");
  assert.equal(world.statuses().T1, "BLOCKED");
  answer = yes();
  assert.match(await pi.command("/pocket run --notes use the test key"), /which key.*--notes/s);
  assert.match(world.spawned("implementer")[0].prompt, /NOTES\s+use the test key/);
});

test("a /pocket command that fails with nobody watching sets the exit status", async (t) => {
  const world = await createWorld(t, () => [], { tasks: 1 });
  await assert.rejects(world.headless("/pocket status nope"), { code: 1, stderr: /there is no folder/ });
  assert.match((await world.headless("/pocket status word-tally")).stderr, /T1 +WAITING/);
});

// Only Pi's terminal asks for completions, so this extension stands in for it.
const COMPLETER = `import pocketto from ${JSON.stringify(join(ROOT, "pi-extension/extension/pocketto.ts"))};
export default (pi) => pocketto({ ...pi, registerCommand: (name, command) => pi.registerCommand(name, {
  async handler(typed, ctx) {
    const items = await command.getArgumentCompletions(JSON.parse(typed));
    ctx.ui.notify(JSON.stringify(items?.map((item) => item.value) ?? []));
  },
}) });`;

test("/pocket completes its verbs, plans and documents", async (t) => {
  const world = await createWorld(t, () => [], { tasks: 1 });
  const pi = world.attended(undefined, beside(world, COMPLETER).slice(2));
  const complete = async (prefix) => JSON.parse(await pi.command(`/pocket ${JSON.stringify(prefix)}`));
  assert.deepEqual(await complete(""), ["status", "next", "graph", "run", "stop", "approve", "close", "check"]);
  assert.deepEqual(await complete("c"), ["close", "check"]);
  assert.deepEqual(await complete("run tally"), [`run ${PLAN}`]);
  assert.deepEqual(await complete("approve plan"), [`approve ${PLAN_FILE}`]);
  assert.deepEqual(await complete("run nothing"), []);
});
