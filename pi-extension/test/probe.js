// Builds the probe guest and helps tests to talk to it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pocketto-test-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

export const probe = path.join(scratch, "probe.wasm");
execFileSync("go", ["run", "./wasm/build", "-o", probe, "./testdata/probe"], { cwd: root });

export const newDirectory = () => fs.mkdtempSync(path.join(scratch, "case-"));

/** The probe's arguments for a list of primitives. */
export const steps = (...primitives) => primitives.flatMap((fields) => [";", ...fields.map(String)]).slice(1);

/** The probe's output as a list of replies. Go quotes plain text as JSON does. */
export const replies = (stdout) =>
  String(stdout)
    .trimEnd()
    .split("\n")
    .map((line) => line.match(/"(?:[^"\\]|\\.)*"/g).map((field) => JSON.parse(field)));

export const claim = (file) => ["claim", file, `${file}.tmp`, "ours"];

export const shell = (dir, script) => ["run", dir, "", 600_000, 1000, "", 0, "sh", "-c", script];

/** A program whose child ignores SIGTERM, and writes its id to the file "pid". */
export const stubborn = (dir) => shell(dir, `sh -c 'trap "" TERM; echo $$ >new; mv new pid; exec sleep 600' & wait`);

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 3000) throw new Error(`never true: ${condition}`);
    await sleep(10);
  }
}

export async function startedPid(dir) {
  const file = path.join(dir, "pid");
  await until(() => fs.existsSync(file));
  return Number(fs.readFileSync(file, "utf8"));
}

/** A killed orphan stays a zombie where nothing reaps it, as in many containers. */
export function hasEnded(pid) {
  try {
    process.kill(pid, 0);
    return process.platform === "linux" && /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}
