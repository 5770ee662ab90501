import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { Host, Trap } from "../host/host.js";
import { claim, hasEnded, newDirectory, probe, replies, shell, startedPid, steps, stubborn, until } from "./probe.js";

function newHost(t, module = probe) {
  const host = new Host(module);
  t.after(() => host.close());
  return host;
}

/** Counts the threads that start during a test. */
function countThreads(t) {
  const threads = { started: 0 };
  const count = () => threads.started++;
  process.on("worker", count);
  t.after(() => process.off("worker", count));
  return threads;
}

const ask = async (host, primitives, request) =>
  replies((await host.call({ args: steps(...primitives), ...request })).stdout);
const kinds = (answers) => answers.map(([kind]) => kind);

function runScript(body) {
  const host = JSON.stringify(new URL("../host/host.js", import.meta.url).href);
  const script = `import { Host } from ${host}; const host = new Host(${JSON.stringify(probe)}); ${body}`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8", timeout: 60_000 });
}

test("calls in a row share one warm instance, and nothing else", async (t) => {
  const threads = countThreads(t);
  const host = newHost(t);
  const dir = newDirectory();
  const [first, input] = await ask(host, [["request"], ["input", 9]], {
    dir,
    caller: "agent",
    grants: ["close", "push"],
    input: "secret",
  });
  assert.equal(first[first.indexOf("dir") + 1], dir);
  assert.deepEqual(first.slice(-8), ["caller", "agent", "offer", "move", "grant", "close", "grant", "push"]);
  assert.deepEqual(input, ["", "secret"]);

  const [second, noInput] = await ask(host, [["request"], ["input", 9]]);
  assert.deepEqual(second.slice(-4), ["caller", "", "offer", "move"]);
  assert.deepEqual(noInput, ["", ""]);
  assert.equal(threads.started, 1);
});

test("a warm instance sees the environment change", async (t) => {
  const host = newHost(t);
  t.after(() => delete process.env.POCKETTO_TEST);
  for (const value of ["one", "two"]) {
    process.env.POCKETTO_TEST = value;
    assert.deepEqual(await ask(host, [["env", "POCKETTO_TEST"]]), [["", value]]);
  }
  assert.deepEqual(await ask(host, [["env", "toString"]]), [["", ""]]);
});

test("a trap releases the claims, and the next call gets a new instance", async (t) => {
  const threads = countThreads(t);
  const host = newHost(t);
  const dir = newDirectory();
  for (const [word, cause] of [
    ["trap", /panic: asked to trap$/],
    ["grow", /out of memory/],
  ]) {
    const call = ask(host, [claim(`${dir}/lock`), [word]]);
    await assert.rejects(call, (error) => error instanceof Trap && cause.test(error.message));
    assert.deepEqual(fs.readdirSync(dir), []);
  }
  assert.deepEqual(await ask(host, [claim(`${dir}/lock`)]), [[""]]);
  assert.equal(threads.started, 3);
});

test("an abort ends the program's group, and only release still works", async (t) => {
  const threads = countThreads(t);
  const host = newHost(t);
  const dir = newDirectory();
  const controller = new AbortController();
  const call = ask(
    host,
    [claim(`${dir}/a`), claim(`${dir}/b`), stubborn(dir), ["now"], claim(`${dir}/c`), ["release", `${dir}/a`]],
    { signal: controller.signal },
  );
  const pid = await startedPid(dir);
  controller.abort();
  assert.deepEqual(kinds(await call), ["", "", "aborted", "aborted", "aborted", ""]);
  assert.deepEqual(fs.readdirSync(dir), ["pid"]);
  await until(() => hasEnded(pid));

  assert.deepEqual(kinds(await ask(host, [["now"]])), [""]);
  assert.equal(threads.started, 1);
});

for (const waiting of [
  ["sleep", 600_000],
  ["input", 9],
]) {
  test(`an abort ends a waiting ${waiting[0]}`, async (t) => {
    const controller = new AbortController();
    const answers = await ask(newHost(t), [["progress", "x"], waiting], {
      signal: controller.signal,
      input: () => new PassThrough(),
      onProgress: () => void setTimeout(() => controller.abort(), 50),
    });
    assert.deepEqual(kinds(answers), ["", "aborted"]);
  });
}

test("a call that is aborted beforehand touches nothing", async (t) => {
  const dir = newDirectory();
  const answers = await ask(newHost(t), [["mkdir", `${dir}/new`, 0o755]], { signal: AbortSignal.abort() });
  assert.deepEqual(kinds(answers), ["aborted"]);
  assert.deepEqual(fs.readdirSync(dir), []);
});

test("a call that stays stuck after an abort is stopped, and its claims released", async (t) => {
  const dir = newDirectory();
  const controller = new AbortController();
  const call = ask(newHost(t), [claim(`${dir}/lock`), ["progress", "x"]], {
    signal: controller.signal,
    onProgress: () => new Promise(() => controller.abort()),
  });
  await assert.rejects(call, Trap);
  assert.deepEqual(fs.readdirSync(dir), []);
});

test("quick calls pass a long one, and cannot take or release its claim", async (t) => {
  const host = newHost(t);
  const dir = newDirectory();
  const lock = `${dir}/lock`;
  const long = ask(host, [claim(lock), shell(dir, "touch started; until [ -e go ]; do sleep 0.05; done; echo done")]);
  await until(() => fs.existsSync(`${dir}/started`));

  const quick = ["a", "b", "c", "d"].map(async (input) => {
    const [taken, , echoed] = await ask(host, [claim(lock), ["release", lock], ["input", 1]], { input });
    assert.deepEqual([taken[0], echoed], ["exists", ["", input]]);
  });
  await Promise.all(quick);
  assert.ok(fs.existsSync(lock));

  fs.writeFileSync(`${dir}/go`, "");
  assert.deepEqual(await long, [[""], ["", "exited", "0", "done\n", ""]]);
  assert.ok(!fs.existsSync(lock));
});

test("progress arrives in order, and a failing listener does not fail the call", async (t) => {
  const seen = [];
  const onProgress = (text) => {
    seen.push(String(text));
    throw new Error("nobody is watching");
  };
  const texts = Array.from({ length: 500 }, (_, index) => String(index));
  const primitives = texts.map((text) => ["progress", text]);
  assert.deepEqual(new Set(kinds(await ask(newHost(t), primitives, { onProgress }))), new Set([""]));
  assert.deepEqual(seen, texts);
});

test("closing the host aborts its calls", async (t) => {
  const host = newHost(t);
  const dir = newDirectory();
  const call = ask(host, [claim(`${dir}/lock`), ["sleep", 600_000]]);
  await until(() => fs.existsSync(`${dir}/lock`));
  await host.close();
  assert.deepEqual(fs.readdirSync(dir), []);
  assert.deepEqual(kinds(await call), ["", "aborted"]);
});

test("a missing module is named, and works once it is there", async (t) => {
  const module = `${newDirectory()}/later.wasm`;
  const host = newHost(t, module);
  await assert.rejects(ask(host, [["now"]]), /cannot load .*later\.wasm/);
  fs.copyFileSync(probe, module);
  assert.deepEqual(kinds(await ask(host, [["now"]])), [""]);
});

test("a warm instance lets the process end", () => {
  assert.equal(runScript(`console.log((await host.call({ args: ["now"] })).status)`), "0\n");
});

test("a process that exits in mid-call leaves no program and no claim", async () => {
  const dir = newDirectory();
  runScript(`
    import fs from "node:fs";
    setInterval(() => fs.existsSync(${JSON.stringify(`${dir}/pid`)}) && process.exit(), 10);
    await host.call({ args: ${JSON.stringify(steps(claim(`${dir}/lock`), stubborn(dir)))} });`);
  assert.deepEqual(fs.readdirSync(dir), ["pid"]);
  const pid = await startedPid(dir);
  await until(() => hasEnded(pid));
});
