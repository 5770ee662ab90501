import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, createWorld, PLAN, PLAN_FILE, SPEC_FILE, yes } from "./real-pi.js";
import { bash, call, cleanReview, implement, NO_FINDINGS, pocketto } from "./scripted-model.js";

const develop = (input = {}) => call("pocketto_develop", input);
const FINDING = '{"findings": [{"severity": "Important", "description": "accents are lost"}]}';
const verdictOf = (world, id) => JSON.parse(world.read(`${PLAN}/reviews/${id}-review.json`));

// An orphan that nobody has reaped yet is listed as Z.
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout.toString());

/** A script by role, in which whatever is not given goes well. */
function cast(roles) {
  const usual = { main: () => [develop()], implementer: implement, reviewer: () => [cleanReview] };
  return (conversation) => roles[conversation.role]?.(conversation) ?? usual[conversation.role](conversation);
}

test("a plan with a parallel group and a failed audit goes from approval to closeout", async (t) => {
  const bothAtWork = Promise.withResolvers();
  const atWork = new Set();
  const script = cast({
    main: () => [
      pocketto("approve", SPEC_FILE),
      pocketto("approve", PLAN_FILE),
      develop(),
      pocketto("close", PLAN),
      pocketto("check"),
    ],
    implementer(conversation) {
      if (conversation.subject === "T1") return undefined;
      if (atWork.add(conversation.subject).size === 2) bothAtWork.resolve();
      // Neither goes on before the other has begun, so a run that takes them in turn never ends.
      return implement(conversation).map((turn) => () => bothAtWork.promise.then(() => turn));
    },
    reviewer: ({ subject, prompt }) =>
      subject === "T2" && !prompt.includes("accents are lost") ? [FINDING] : undefined,
  });
  const world = await createWorld(t, script, { started: false });
  const pi = world.attended(yes);
  const results = await pi.prompt("Build it");

  assert.deepEqual(
    results.filter(({ failed }) => failed),
    [],
  );
  assert.equal(results.length, 5);
  const questions = pi.shown("select").map(({ title }) => /^Pocketto: (\w+)/.exec(title)[1]);
  assert.deepEqual(questions, ["Approve", "Approve", "Start", "Close"]);
  assert.match(results[2].text, /^T2: implement, verify, audit failed, fix, verify, audit, merge$/m);
  assert.match(results[2].text, /Subagents used 13k tokens.*Ask the user: Close/s);
  assert.deepEqual(world.statuses(), { phase: "DONE", T1: "DONE", T2: "DONE", T3: "DONE" });
  assert.equal(verdictOf(world, "T2").cycle, 2);
  assert.match(world.read(`${PLAN}/closeout.md`), /Fold letter case/);
  assert.equal(world.read("lib/fold.sh"), "# work\n# work\n");
  assert.ok(!world.has(".worktree/T2"));

  const packets = world.spawned("implementer").filter(({ subject }) => subject === "T2");
  assert.match(packets[0].prompt, /Work in \S+\.worktree\/T2/);
  assert.match(packets[1].prompt, /FIX ROUND.*accents are lost/s);
  assert.doesNotMatch(packets[0].everything, /Build it/);

  const live = pi.events.flatMap(({ partialResult }) => partialResult?.details?.progress?.rows ?? []);
  assert.ok(live.some((row) => row.state === "running" && row.tokens > 0 && row.activity.startsWith("bash mkdir")));
  const lines = pi.shown("setStatus").map(({ statusText }) => statusText);
  assert.ok(lines.includes("pocket: word-tally · 1/3 tasks · executing"), String(lines));
  assert.equal(lines.at(-1), undefined);
  const [{ data }] = (await pi.exchange({ type: "get_session_stats" })).slice(-1);
  assert.equal(data.tokens.total, 1000 * world.requests.length);
  assert.equal(pi.stderr, "");
});

test("a run commits the records, and a hook that refuses them holds nothing up", async (t) => {
  const world = await createWorld(t, cast({}), { tasks: 1 });
  const hook = ".git/hooks/commit-msg";
  world.write(hook, '#!/bin/sh\n! grep -q "chore(pocket)" "$1"\n');
  chmodSync(join(world.dir, hook), 0o755);
  const pi = world.attended();
  const [refused] = await pi.prompt("Build it");
  assert.ok(!refused.failed, refused.text);
  assert.match(refused.text, /warning: `git commit` exited with status 1.*Ask the user: Close/s);
  assert.equal(world.git("diff", "--cached", "--name-only").trim(), "");

  world.write(hook, "#!/bin/sh\n");
  world.write(`${SPEC_FILE}/../pitch-exploration.md`, "# Pitch\n");
  await pi.prompt("Go on");
  assert.equal(world.git("status", "--porcelain").trim(), "");
});

test("an auditor that crashes, says nothing, is cut off or only chats never passes a task", async (t) => {
  const answers = [
    [[{ status: 400 }], /broke off: .*the model is down/],
    [[call("ls", {}), ""], /gave no answer/],
    [[{ text: NO_FINDINGS, finish: "length" }], /T1: stopped: the reviewer/],
    [["Looks good to me!", "Really, it passes."], /T1: stopped: .*JSON/],
  ];
  let audit;
  const world = await createWorld(t, cast({ reviewer: () => audit }), { tasks: 1 });
  const pi = world.attended();
  for (const [turns, expected] of answers) {
    audit = turns;
    const [{ failed, text }] = await pi.prompt("Go on");
    assert.ok(failed, text);
    assert.match(text, expected);
    assert.ok(!world.has(`${PLAN}/reviews/T1-review.json`));
  }
  audit = ["No problems found.", cleanReview];
  await pi.prompt("Go on");
  assert.deepEqual(world.statuses(), { phase: "REVIEW", T1: "DONE" });
  assert.equal(world.spawned("implementer").length, 1);
});

test("a reviewer who passes over a question is sent back to it, at no cost of a round", async (t) => {
  const reviewer = ({ prompt }) => (prompt.includes("accents are lost") ? [NO_FINDINGS, cleanReview] : [FINDING]);
  const world = await createWorld(t, cast({ reviewer }), { tasks: 1 });
  await world.headless("Go");
  assert.deepEqual(world.statuses(), { phase: "REVIEW", T1: "DONE" });
  assert.equal(world.spawned("reviewer").length, 2);
  assert.equal(world.requests.filter(({ role }) => role === "reviewer").length, 3);
});

test("an implementer cannot pass its own work, an auditor cannot write, and three failures reach a checkpoint", async (t) => {
  const script = cast({
    implementer: (conversation) => [
      {
        calls: [
          ["write", { path: `${PLAN}/log.json`, content: "{}" }],
          ["write", { path: `${PLAN}/reviews/T1-review.json`, content: "{}" }],
          ["bash", { command: `node ${CLI} review record ${PLAN} T1 --no-findings` }],
        ],
      },
      ...implement(conversation),
    ],
    reviewer: ({ prompt }) => [
      call("git", { args: /Changes: `git (.*)`/.exec(prompt)[1].replaceAll("'", "").split(" ") }),
      call("git", { args: ["diff", "--output=leak", "HEAD~"] }),
      call("git", { args: ["reset", "--hard", "HEAD~"] }),
      bash("touch leak"),
      FINDING,
    ],
  });
  const world = await createWorld(t, script, { tasks: 1 });
  const { results } = await world.headless("Go");
  assert.match(results[0].text, /Ask the user: T1 has failed three times/);
  assert.equal(world.spawned("implementer").length, 3);

  const seenBy = (role) => world.requests.findLast((request) => request.role === role).results;
  const [log, verdict, record] = seenBy("implementer");
  assert.match(log, /written only by Pocketto/);
  for (const refusal of [verdict, record]) assert.match(refusal, /An implementer records no review/);
  const [diff, output, reset, shell] = seenBy("reviewer");
  assert.match(diff, /^\+# work$/m);
  for (const refusal of [output, reset]) assert.match(refusal, /A reviewer changes nothing/);
  assert.match(shell, /not found/);
  assert.ok(!world.has("leak"));
});

test("a question, an idle implementer and a blocker each stop their task, and the others go on", async (t) => {
  let answer = "NEEDS_CONTEXT: which locale?";
  const script = cast({
    main: ({ prompt }) => [develop({ limit: 2, notes: prompt })],
    implementer: ({ subject }) => (subject === "T2" ? [answer] : undefined),
  });
  const world = await createWorld(t, script);
  const pi = world.attended();
  assert.match((await pi.prompt("Go"))[0].text, /T2: stopped: NEEDS_CONTEXT: which locale\?/);
  assert.deepEqual(world.statuses(), { phase: "WAITING", T1: "DONE", T2: "WAITING", T3: "DONE" });

  answer = "DONE. It was there already.";
  assert.match((await pi.prompt("Use the C locale"))[0].text, /"implement" gets no further.*there already/);
  assert.match(world.spawned("implementer").at(-1).prompt, /NOTES\s+Use the C locale/);
  assert.ok(world.spawned("reviewer").every(({ prompt }) => !prompt.includes("NOTES")));

  answer = "I looked.\n\n**BLOCKED** — it needs the staging key";
  assert.match((await pi.prompt("Go"))[0].text, /Ask the user: T2 is BLOCKED \(it needs the staging key\)/);
  assert.match(pi.shown("setStatus").at(-1).statusText, /T2 blocked$/);
});

test("a merge conflict and a finding of the phase pass are each given to an implementer", async (t) => {
  const commit = (command) => bash(`${command} && git add shared && git commit -qm shared`);
  const script = cast({
    implementer(conversation) {
      const { subject, prompt } = conversation;
      if (subject === "phase") return [commit("echo joined > shared"), "DONE_WITH_CONCERNS: it is terse"];
      if (prompt.includes("MERGE CONFLICT")) return [commit("git merge main; echo both > shared")];
      return subject === "T1" ? undefined : [commit(`echo ${subject} > shared`), ...implement(conversation)];
    },
    reviewer: ({ subject, prompt }) =>
      subject === "phase" && !prompt.includes("accents are lost") ? [FINDING] : undefined,
  });
  const world = await createWorld(t, script);
  const [{ failed, text }] = (await world.headless("Go")).results;
  assert.ok(!failed, text);
  assert.match(text, /merge failed, resolve, verify, audit, merge/);
  assert.match(text, /^phase-1: verify, phase-pass failed, fix, verify, phase-pass, review$.*it is terse/ms);
  assert.equal(world.statuses().phase, "REVIEW");
  assert.equal(world.read("shared"), "joined\n");
});

test("a limit holds back the rest of a group", async (t) => {
  let [atWork, most] = [0, 0];
  const script = cast({
    main: () => [develop({ limit: 2 })],
    implementer: (conversation) => [
      async () => {
        most = Math.max(most, ++atWork);
        while (conversation.subject !== "T1" && most < 2) await sleep(20);
        await sleep(conversation.subject === "T1" ? 0 : 500);
        atWork--;
        return implement(conversation)[0];
      },
    ],
  });
  const world = await createWorld(t, script, { tasks: 4, started: false });
  world.write(PLAN_FILE, world.read(PLAN_FILE).replace("[depends: T2, T3]", "[depends: T1]"));
  world.cli("approve", PLAN_FILE);
  const { results } = await world.headless("Go", { flags: ["--pocketto-grant", "start"] });
  assert.equal(world.statuses().phase, "REVIEW", results[0].text);
  assert.equal(most, 2);
});

test("an abort ends tests and subagents, leaves no lock, and a new Pi resumes", async (t) => {
  let interrupted = false;
  const script = cast({
    implementer(conversation) {
      if (interrupted || conversation.subject === "T1") return undefined;
      const hang = `echo $$ > ${world.dir}/../${conversation.subject}.pid; [ -e ${world.base}/resumed ] || exec sleep 600`;
      if (conversation.subject === "T3") return [bash(hang)];
      return [call("write", { path: "test/fold.sh", content: hang }), bash("git add test && git commit -qm test")];
    },
  });
  const world = await createWorld(t, script);
  const pi = world.attended();
  const running = pi.prompt("Go");
  const pidOf = (id) => world.has(`../${id}.pid`) && Number(world.read(`../${id}.pid`));
  while (!pidOf("T2") || !pidOf("T3")) await sleep(50);
  pi.send({ type: "abort" });
  const [{ failed, text }] = await running;

  assert.ok(failed);
  assert.match(text, /Interrupted/);
  const survivors = () => ["T2", "T3"].filter((id) => isRunning(pidOf(id)));
  for (let tries = 0; tries < 200 && survivors().length > 0; tries++) await sleep(50);
  assert.deepEqual(survivors(), []);
  assert.deepEqual(
    Object.keys(world.files()).filter((name) => /lock|\.tmp/.test(name)),
    [],
  );
  await pi.quit();

  interrupted = true;
  world.write("../resumed", "");
  assert.match(await world.attended().command("/pocket run"), /^T2: verify, audit, merge$/m);
  assert.deepEqual(world.statuses(), { phase: "REVIEW", T1: "DONE", T2: "DONE", T3: "DONE" });
  assert.deepEqual(
    world
      .spawned("implementer")
      .map(({ subject }) => subject)
      .sort(),
    ["T1", "T2", "T3", "T3"],
  );
});

test("/pocket stop interrupts a run that waits for the model, and a second run is refused", async (t) => {
  const asked = Promise.withResolvers();
  const never = () => new Promise(() => asked.resolve());
  const world = await createWorld(t, cast({ implementer: () => [never] }), { tasks: 1 });
  const pi = world.attended();
  pi.send({ type: "prompt", message: "/pocket run" });
  await asked.promise;
  assert.match(await pi.command("/pocket run"), /An agent is at work/);
  assert.match((await pi.prompt("Go"))[0].text, /already being developed/);
  assert.match(await pi.command("/pocket stop --help"), /^\/pocket stop +Interrupt/m);
  assert.match(await pi.command("/pocket stop now"), /Use: \/pocket stop/);
  assert.match(await pi.command("/pocket run"), /An agent is at work/);
  await pi.command("/pocket stop");
  while (!pi.shown("notify").some(({ message }) => message.includes("Interrupted"))) await sleep(20);
  assert.deepEqual(pi.shown("setWidget").at(-1).widgetLines, undefined);
});

for (const by of ["user", "model"]) {
  test(`a run ends when the ${by} has its plan abandoned`, { timeout: 60_000 }, async (t) => {
    const asked = Promise.withResolvers();
    const never = () => new Promise(() => asked.resolve());
    const main = () => [pocketto("abandon", PLAN, "--reason", "overtaken")];
    const world = await createWorld(t, cast({ main, implementer: () => [never] }), { tasks: 1 });
    const pi = world.attended(yes);
    pi.send({ type: "prompt", message: "/pocket run" });
    await asked.promise;
    await (by === "user" ? pi.command(`/pocket abandon ${PLAN} --reason overtaken`) : pi.prompt("Give up"));
    const stopped = ({ message }) => message.includes("the plan was abandoned");
    while (!pi.shown("notify").some(stopped)) await sleep(20, undefined, { signal: t.signal });
    assert.match(await pi.command("/pocket stop"), /No phase is being developed/);
  });
}

test("a reviewer reads, on the user's model and key, and its answer comes back whole", async (t) => {
  const script = cast({
    main: () => [call("pocketto_review", { prompt: "/judge the spec" })],
    reviewer: () => [call("read", { path: "README.md" }), ({ results }) => `It says: ${results[0]}`],
  });
  const world = await createWorld(t, script, { tasks: 0 });
  world.write("../agent/models.json", world.read("../agent/models.json").replace('"apiKey":"none",', ""));
  const { results } = await world.headless("Go", { flags: ["--model", "mock/scripted", "--api-key", "given"] });
  assert.deepEqual(results, [{ failed: false, text: "It says: A project." }]);
  const [{ tools, prompt }] = world.spawned("reviewer");
  assert.deepEqual(tools.map((tool) => tool.function.name).sort(), ["find", "git", "grep", "ls", "read"]);
  assert.equal(prompt, "/judge the spec");
});
