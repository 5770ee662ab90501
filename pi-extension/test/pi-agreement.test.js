// Where Pocketto depends on how Pi behaves: its compaction, its version and its flags.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { createWorld, PI, PLAN, ROOT } from "./real-pi.js";
import { bash, call, cleanReview, implement } from "./scripted-model.js";

const develop = call("pocketto_develop", { notes: "Keep the notes too." });
// A turn that fills the context makes Pi compact before the next.
const filling = (turn) => ({ ...turn, tokens: 127_000 });

test("an implementer and a reviewer keep their packets whole through Pi's compactions", async (t) => {
  const [packets, queues] = [{}, {}];
  const work = {
    implementer: (first) => [filling(bash("echo one")), filling(bash("echo two")), ...implement(first)],
    reviewer: (first) => [
      filling(call("ls", {})),
      "It looks right to me.",
      filling(call("ls", {})),
      cleanReview(first),
    ],
  };
  // A compaction drops turns, so they are taken from a queue and not counted.
  const script = (conversation) => {
    const { role, prompt } = conversation;
    if (role === "main") return [develop];
    if (role === "summarizer") return ["Things happened."];
    packets[role] ??= prompt;
    queues[role] ??= work[role](conversation);
    return Array(conversation.turn + 1).fill(queues[role].shift() ?? cleanReview);
  };
  const world = await createWorld(t, script, { tasks: 1, settings: { compaction: { keepRecentTokens: 1 } } });
  const { results } = await world.headless("Go");
  assert.equal(world.statuses().T1, "DONE", results[0].text);
  assert.match(packets.implementer, /STOP CONDITIONS.*Keep the notes too/s);
  for (const [role, packet] of Object.entries(packets)) {
    const compacted = world.requests.filter(
      (seen) => seen.role === role && seen.everything.includes("Things happened"),
    );
    assert.equal(compacted.length, 3, role);
    for (const { everything } of compacted) assert.equal(everything.split(packet).length, 2, `${role}: ${everything}`);
  }
  const last = world.requests.findLast(({ role, everything }) => role === "reviewer" && /Things happ/.test(everything));
  assert.match(last.everything, /Give the same judgement again/);
});

/** Makes the real Pi report a version, by giving it a manifest of its own. */
function claimVersion(world, version) {
  const [real, copy] = [join(PI, "../../.."), join(world.base, `pi-${version}`)];
  const manifest = JSON.parse(fs.readFileSync(join(real, "package.json"), "utf8"));
  world.write(`../pi-${version}/package.json`, JSON.stringify({ ...manifest, version }));
  fs.symlinkSync(join(real, "dist"), join(copy, "dist"));
  fs.symlinkSync(PI, join(copy, "pi"));
  Object.assign(world.env, { PI_PACKAGE_DIR: copy, PATH: copy + delimiter + world.env.PATH });
}

test("a Pi that is too old is refused before work starts, and doctor names the same one", async (t) => {
  const turns = [call("pocketto_review", { prompt: "Judge" })];
  const script = ({ role }) => (role === "main" ? turns : ["Fine."]);
  const world = await createWorld(t, script, { started: false, settings: { packages: [ROOT] } });
  const complaint = () => world.cli("doctor").checks.find(({ name }) => name === "pi")?.message;
  claimVersion(world, "1.8.0");
  assert.equal(complaint(), undefined);
  assert.deepEqual((await world.headless("Go", { load: [] })).results, [{ failed: false, text: "Fine." }]);

  claimVersion(world, "1.7.10");
  turns.push(develop);
  const { results } = await world.headless("Go", { load: [], flags: ["--pocketto-grant", "approve,start"] });
  assert.match(complaint(), /needs Pi 1.8.0 or later, and this is 1.7.10/);
  assert.equal(results.length, 2);
  for (const { failed, text } of results) assert.ok(failed && text.includes(complaint()), text);
  assert.equal(world.spawned("reviewer").length, 1);
  assert.ok(!world.has(`${PLAN}/log.json`));
});

test("a misspelt grant or flag stops Pi before the model is asked", async (t) => {
  const world = await createWorld(t, () => [develop]);
  for (const [prompt, flags, stderr] of [
    ["Go", ["--pocketto-grant", "start,clsoe"], /"clsoe" names no decision.*close/s],
    ["/pocket run", ["--pocketto-grant", "strat"], /"strat" names no decision/],
    ["Go", ["--pocketto-grants", "start"], /pocketto-grants/],
  ]) {
    await assert.rejects(world.headless(prompt, { flags }), { code: 1, stderr });
  }
  assert.deepEqual(world.requests, []);
});
