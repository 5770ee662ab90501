// The `run` and `attend` primitives.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { atExit } from "./at-exit.js";
import { environmentWith, locate } from "./environment.js";
import { aborted, Refusal } from "./errors.js";
import { fs } from "./fs.js";
import { Output } from "./output.js";
import { endGroup, GRACE_MS, signalGroup } from "./process-group.js";
import { toFlag, toNumber } from "./wire.js";

const GH = /(^|[/\\])gh(\.exe)?$/i;
const DRAIN_MS = 100;
// A longer delay makes Node's timers fire at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * @param {Buffer[]} fields
 * @param {AbortSignal} signal
 * @param {{ mayStartGh?: boolean, attended: boolean }} options An attended program keeps our terminal.
 * @returns {Promise<import("./wire.js").Field[]>}
 */
export async function runProgram(fields, signal, { mayStartGh, attended }) {
  const { dir, input, timeout, limit, tail, settings, program, args } = parse(fields);
  if (GH.test(program) && !mayStartGh) throw new Refusal("denied", "only the Enterprise module may start gh");
  const leader = timeout > 0 && !attended && process.platform !== "win32";
  const { child, streams } = await start({ dir, input, settings, program, args }, leader, attended);
  const exited = once(child, "exit");
  const closed = streams.map((stream) => new Promise((resolve) => stream?.once("close", resolve)));

  /** @type {"timeout" | "overflow" | undefined} */
  let interruption;
  /** @type {Promise<void> | undefined} */
  let ending;
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  const outputs = [new Output(), new Output()];
  const [stdout, stderr] = outputs;
  const closeStreams = () => {
    for (const stream of [child.stdin, ...streams]) stream?.destroy();
  };
  const end = () => {
    ending ??= endGroup(child, leader).then(async () => {
      await exited;
      // A process that left the group may hold the output open for ever.
      timer = setTimeout(closeStreams, DRAIN_MS).unref();
    });
  };
  /** @param {"timeout" | "overflow"} reason */
  const interrupt = (reason) => {
    interruption ??= reason;
    end();
  };

  streams.forEach((stream, index) => {
    stream?.on("data", (chunk) => {
      if (tail || stdout.size + stderr.size <= limit) outputs[index].add(chunk, limit);
      if (!tail && stdout.size + stderr.size > limit) interrupt("overflow");
    });
  });
  if (timeout > 0) timer = setTimeout(interrupt, Math.min(timeout, LONGEST_TIMER_MS), "timeout");
  child.once("exit", () => {
    clearTimeout(timer);
    if (!ending) timer = setTimeout(end, GRACE_MS);
  });
  signal.addEventListener("abort", end);
  if (signal.aborted) end();
  const forget = atExit(() => signalGroup(child, leader, "SIGKILL"));
  try {
    await Promise.all([exited, ...closed]);
    await ending;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
    forget();
  }

  if (signal.aborted) throw aborted();
  if (interruption === "overflow") return [interruption, 0, "", ""];
  const outcome = interruption ?? (child.exitCode === null ? "signalled" : "exited");
  return [outcome, outcome === "exited" ? Number(child.exitCode) : 0, stdout.last(limit), stderr.last(limit)];
}

/**
 * @param {Pick<ReturnType<typeof parse>, "dir" | "input" | "settings" | "program" | "args">} order
 * @param {boolean} leader Whether it gets a session.
 * @param {boolean} attended One that is neither is a git query, which needs no real pipes.
 */
async function start({ dir, input, settings, program, args }, leader, attended) {
  const env = environmentWith(settings);
  const file = locate(program, env);
  const pipes = leader || attended ? (await import("./pipes.js")).openPipes(input) : undefined;
  /** @type {import("node:child_process").StdioOptions} */
  const stdio = pipes ? [...pipes.theirs] : [input.length > 0 ? "pipe" : "ignore", "pipe", "pipe"];
  if (attended && input.length === 0) stdio[0] = "inherit";
  try {
    const child = spawn(file, args, {
      argv0: program,
      cwd: dir,
      env,
      detached: leader,
      stdio,
      windowsHide: true,
    });
    await once(child, "spawn");
    // A program may exit without reading its input.
    child.stdin?.on("error", () => {}).end(input);
    return { child, streams: pipes?.ours ?? [child.stdout, child.stderr] };
  } catch (error) {
    for (const stream of pipes?.ours ?? []) stream.destroy();
    throw error;
  } finally {
    for (const fd of pipes?.theirs ?? []) fs.closeSync(fd);
  }
}

/** @param {Buffer[]} fields */
function parse([dir, input, timeout, limit, tail, count, ...rest]) {
  const words = rest.map(String);
  const [program, ...args] = words.slice(toNumber(count));
  const settings = words.slice(0, toNumber(count));
  return {
    dir: String(dir),
    input,
    timeout: toNumber(timeout),
    limit: toNumber(limit),
    tail: toFlag(tail),
    settings,
    program,
    args,
  };
}
