// Carries one command line to a module, and its result to the process's streams.
import { createRequire } from "node:module";
import { codeOf, messageOf } from "./errors.js";
import { fs } from "./fs.js";
import { Host } from "./host.js";

const ABORTING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * @param {string | URL} module
 * @param {string[]} args
 * @returns {Promise<never>}
 */
export async function runCommandLine(module, args) {
  try {
    const { status, stdout, stderr } = await callUntilSignalled(module, args);
    await printOutput(stdout);
    await printError(stderr);
    process.exit(status);
  } catch (error) {
    await printError(`Error: ${messageOf(error)}\n`);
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
      onProgress: printError,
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

/** @param {Uint8Array} bytes */
async function printOutput(bytes) {
  try {
    await write(process.stdout, bytes);
  } catch (cause) {
    // A reader may leave once it has what it wants.
    if (codeOf(cause) !== "EPIPE") throw new Error(`cannot write the output: ${messageOf(cause)}`, { cause });
  }
}

/** @param {Uint8Array | string} bytes */
async function printError(bytes) {
  // If this fails, there is nowhere left to say so.
  if (bytes.length > 0) await write(process.stderr, bytes).catch(() => {});
}

/**
 * Settles once the system has all the bytes.
 * @param {NodeJS.WriteStream & { fd: number }} stream
 * @param {Uint8Array | string} bytes
 * @returns {Promise<void>}
 */
async function write(stream, bytes) {
  if (bytes.length === 0) return;
  // Node's stream over a file takes a short write, as on a full disk, for a whole one.
  if (fs.fstatSync(stream.fd).isFile()) return fs.writeFileSync(stream.fd, bytes);
  // The callback gets the error too; without a listener it would also be thrown.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  const error = await new Promise((resolve) => stream.write(bytes, resolve));
  if (error) throw error;
}
