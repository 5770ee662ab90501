// One call as the main thread sees it: its request, and the primitives whose
// effects must be undone even when the guest's thread dies.
import { hostname } from "node:os";
import { addAbortSignal } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { atExit } from "./at-exit.js";
import { Claims } from "./claims.js";
import { aborted, failure, messageOf, Refusal, tooLarge } from "./errors.js";
import { resolve } from "./files.js";
import { runProgram } from "./programs.js";
import { decode, encode, toNumber, wirePath } from "./wire.js";

/**
 * @typedef {object} Request
 * @property {string[]} args The command line after the program's name.
 * @property {string} [dir] The working directory; by default the process's.
 * @property {string} [program] The absolute path by which the command line was started.
 * @property {boolean} [terminal] Whether output goes to a terminal.
 * @property {boolean} [attended] Whether the process's standard input is a terminal, on which git may prompt.
 * @property {"agent" | ""} [caller] Empty for the user.
 * @property {string[]} [grants] The decisions that the user has given for this call.
 * @property {Uint8Array | string | (() => import("node:stream").Readable)} [input] A function is called only if the core reads its input.
 * @property {(text: Buffer) => void | Promise<void>} [onProgress]
 * @property {AbortSignal} [signal]
 * @property {boolean} [enterprise] Marks a call of the Enterprise module, which alone may start gh.
 */

/** @typedef {{ status: number, stdout: Buffer, stderr: Buffer }} Result */

/** @typedef {Pick<import("./instance.js").Instance, "run">} Runner */

/**
 * @param {Runner} instance
 * @param {Request} request
 * @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
export async function runCall(instance, request, signal) {
  const claims = new Claims();
  let input = request.input;

  /**
   * @param {string} name
   * @param {Buffer[]} args
   * @returns {Promise<import("./wire.js").Field[] | void>}
   */
  async function dispatch(name, args) {
    if (name === "release") return claims.release(args[0]);
    if (signal.aborted) throw aborted();
    switch (name) {
      case "claim":
        return claims.claim(args[0], args[1], args[2]);
      case "run":
      case "attend":
        return runProgram(args, signal, { mayStartGh: request.enterprise, attended: name === "attend" });
      case "delegate":
        if (request.enterprise) throw new Refusal("not-found", "there is no further module");
        return (await import("./delegate.js")).delegate(runCall, args, request, signal);
      case "sleep":
        return sleep(toNumber(args[0]), undefined, { signal });
      case "progress":
        return showProgress(request, args[0]);
      case "input": {
        const unread = input;
        input = undefined;
        return [await readInput(unread, toNumber(args[0]), signal)];
      }
      default:
        throw new Error(`unknown primitive ${JSON.stringify(name)}`);
    }
  }

  /** @param {Uint8Array} primitive */
  async function perform(primitive) {
    try {
      const [name, ...args] = decode(primitive);
      return encode(["", ...((await dispatch(String(name), args)) ?? [])]);
    } catch (error) {
      return encode(failure(error));
    }
  }

  const releaseClaims = () => claims.releaseAll();
  const forget = atExit(releaseClaims);
  try {
    const [, status, stdout, stderr] = decode(await instance.run(encodeRequest(request), perform, signal));
    return { status: toNumber(status), stdout, stderr };
  } finally {
    forget();
    releaseClaims();
  }
}

/** @param {Request} request */
function encodeRequest({
  args,
  dir = ".",
  program = "",
  terminal = false,
  attended = false,
  caller = "",
  grants = [],
}) {
  const pairs = [
    ["interface", 1],
    ...args.map((arg) => ["arg", arg]),
    ["dir", resolveWorkingDirectory(dir)],
    ["system", process.platform === "win32" ? "windows" : process.platform],
    ["pid", process.pid],
    ["host", hostname()],
    ["program", wirePath(program)],
    ["terminal", terminal],
    ["caller", caller],
    ["offer", "move"],
    ...(attended ? [["offer", "attend"]] : []),
    ...grants.map((grant) => ["grant", grant]),
  ];
  return encode(pairs.flat());
}

/** @param {string} dir */
function resolveWorkingDirectory(dir) {
  try {
    return resolve(dir);
  } catch (cause) {
    throw new Error(`cannot use the working directory: ${messageOf(cause)}`, { cause });
  }
}

/**
 * @param {Request} request
 * @param {Buffer} text
 */
async function showProgress({ onProgress }, text) {
  try {
    await onProgress?.(text);
  } catch {
    // Work goes on even if nobody can watch it.
  }
}

/**
 * @param {Request["input"]} input
 * @param {number} limit
 * @param {AbortSignal} signal
 */
async function readInput(input = "", limit, signal) {
  const source = typeof input === "function" ? addAbortSignal(signal, input()) : [Buffer.from(input)];
  const chunks = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
