// Carries one command line to a module, and its result to the process's streams.
import { createRequire } from "node:module";
import { codeOf, messageOf } from "./errors.js";
import { Host } from "./host.js";

const ABORTING_SIGNALS = ["SIGINT", "SIGTERM"];

/**
 * @param {string | URL} module
 * @param {string[]} args
 * @returns {Promise<never>}
 */
export async function runCommandLine(module, args) {
  try {
    const { status, stdout, stderr } = await callUntilSignalled(module, args);
    await write("stdout", stdout);
    await write("stderr", stderr);
    process.exit(status);
  } catch (error) {
    await write("stderr", `Error: ${messageOf(error)}\n`).catch(() => {});
    process.exit(1);
  }
}

/**
 * @param {string | URL} module
 * @param {string[]} args
 */
async function callUntilSignalled(module, args) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  for (const name of ABORTING_SIGNALS) process.on(name, abort);
  try {
    return await new Host(module, { beforeCompile: tuneForOneCall }).call({
      args,
      program: process.argv[1],
      terminal: process.stdout.isTTY === true,
      input: () => process.stdin,
      onProgress: (text) => write("stderr", text),
      signal: controller.signal,
    });
  } finally {
    for (const name of ABORTING_SIGNALS) process.off(name, abort);
  }
}

// One call is over before optimised code would pay off, and runs few of the module's functions.
// A changed flag voids Node's cache of its own compiled code, so this waits for the thread to boot.
function tuneForOneCall() {
  /** @type {typeof import("node:v8")} */
  const v8 = createRequire(import.meta.url)("node:v8");
  v8.setFlagsFromString("--liftoff-only");
  v8.setFlagsFromString("--wasm-lazy-validation");
}

/**
 * Settles once the system has all the bytes, or the reader has gone.
 * @param {"stdout" | "stderr"} name
 * @param {Uint8Array | string} bytes
 * @returns {Promise<void>}
 */
async function write(name, bytes) {
  if (bytes.length === 0) return;
  const stream = process[name];
  // The callback gets the error too; without a listener it would also be thrown.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  const error = await new Promise((resolve) => stream.write(bytes, resolve));
  if (error && codeOf(error) !== "EPIPE") throw new Error(`cannot write to ${name}: ${messageOf(error)}`);
}
