import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { buffer, text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { claim, hasEnded, newDirectory, probe, replies, startedPid, steps, stubborn, until } from "./probe.js";

const runner = fileURLToPath(new URL("run-module.js", import.meta.url));
const LARGE = 3_000_000;
const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;

const start = (primitives) => spawn(process.execPath, [runner, probe, ...steps(...primitives)]);

async function outcome(child) {
  const [[status], stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr };
}

function largeRead() {
  const file = `${newDirectory()}/large`;
  fs.writeFileSync(file, "x".repeat(LARGE));
  return ["read", file, LARGE];
}

/** Runs the probe with one stream on a non-blocking pipe, and returns the pipe's other end. */
function startOnNonBlockingPipe(primitives, stream) {
  const fifo = `${newDirectory()}/fifo`;
  execFileSync("mkfifo", [fifo]);
  const reader = fs.openSync(fifo, O_RDONLY | O_NONBLOCK);
  const theirs = stream === 0 ? reader : fs.openSync(fifo, O_WRONLY | O_NONBLOCK);
  const ours = fs.openSync(fifo, stream === 0 ? O_WRONLY : O_RDONLY);
  // Spawning makes the first three descriptors blocking, so a shell moves the fourth into place.
  const script = `exec "$@" ${stream}>&3 3>&-`;
  const child = spawn("sh", ["-c", script, "sh", process.execPath, runner, probe, ...steps(...primitives)], {
    stdio: ["ignore", "pipe", "pipe", theirs],
  });
  for (const fd of new Set([reader, theirs])) fs.closeSync(fd);
  return { child, ours };
}

test("the command line runs the core through a link, with nothing on stderr", async () => {
  const link = `${newDirectory()}/pocketto`;
  fs.symlinkSync(fileURLToPath(new URL("../cli.js", import.meta.url)), link);
  const { status, stdout, stderr } = await outcome(spawn(link, ["--version"]));
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assert.notEqual(stdout, "");
});

test("large output reaches a slow reader whole, through a non-blocking pipe", async () => {
  const { child, ours } = startOnNonBlockingPipe([["progress", "."], largeRead()], 1);
  const closed = once(child, "close");
  await once(child.stderr, "data");
  await sleep(300);
  const output = await buffer(fs.createReadStream("", { fd: ours }));
  assert.ok(output.equals(Buffer.from(`""\n"" "${"x".repeat(LARGE)}"\n`)), `got ${output.length} bytes`);
  assert.deepEqual(await closed, [0, null]);
});

test("input that comes late on a non-blocking pipe keeps its bytes", async () => {
  const { child, ours } = startOnNonBlockingPipe(
    [
      ["progress", "."],
      ["input", 9],
    ],
    0,
  );
  await once(child.stderr, "readable");
  const result = outcome(child);
  for (const byte of [0xff, 0x00, 0x0d]) {
    await sleep(50);
    fs.writeSync(ours, Buffer.of(byte));
  }
  fs.closeSync(ours);
  assert.deepEqual(await result, { status: 0, stdout: '""\n"" "\\xff\\x00\\r"\n', stderr: "." });
});

test("a reader that leaves early causes no error", async () => {
  const child = start([largeRead()]);
  child.stdout.once("data", () => child.stdout.destroy());
  const [[status], stderr] = await Promise.all([once(child, "close"), text(child.stderr)]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
});

test("output that does not fit in its file is a failure", async () => {
  const script = `ulimit -f 8; exec "$@" >output`;
  const args = ["-c", script, "sh", process.execPath, runner, probe, ...steps(largeRead())];
  const { status, stderr } = await outcome(spawn("sh", args, { cwd: newDirectory() }));
  assert.equal(status, 1);
  assert.match(stderr, /^Error: cannot write the output: EFBIG/);
});

test("input that the core does not ask for is left for the next program", () => {
  const script = `"$@" now >/dev/null; cat`;
  const rest = execFileSync("sh", ["-c", script, "sh", process.execPath, runner, probe], { input: "untouched" });
  assert.equal(String(rest), "untouched");
});

test("a trap gives exit status 1 and its cause", async () => {
  assert.deepEqual(await outcome(start([["trap"]])), {
    status: 1,
    stdout: "",
    stderr: "Error: the core stopped unexpectedly: panic: asked to trap\n",
  });
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} ends the program's group and releases the claims`, async () => {
    const dir = newDirectory();
    const child = start([claim(`${dir}/lock`), stubborn(dir)]);
    const result = outcome(child);
    const pid = await startedPid(dir);
    child.kill(signal);
    const { stdout, stderr } = await result;
    assert.deepEqual([replies(stdout)[1][0], stderr], ["aborted", ""]);
    assert.deepEqual(fs.readdirSync(dir), ["pid"]);
    await until(() => hasEnded(pid));
  });
}
