// Carries one command line to a module, and its result to the process's streams.
import { codeOf, messageOf } from "./errors.js";
import { builtin, fs } from "./fs.js";
import { prepareOneCall } from "./one-call.js";

const ABORTING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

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
  const terminal = isTerminal(STDOUT);
  const call = prepareOneCall(module);
  const controller = new AbortController();
  const abort = () => controller.abort();
  for (const name of ABORTING_SIGNALS) process.on(name, abort);
  try {
    const request = {
      args,
      program: process.argv[1],
      terminal,
      attended: isTerminal(STDIN),
      input: () => process.stdin,
      onProgress: printError,
    };
    return await call(request, controller.signal);
  } finally {
    for (const name of ABORTING_SIGNALS) process.off(name, abort);
  }
}

/** @param {number} fd */
function isTerminal(fd) {
  return fs.fstatSync(fd).isCharacterDevice() && builtin("node:tty").isatty(fd);
}

/** @param {Uint8Array} bytes */
async function printOutput(bytes) {
  try {
    await write(STDOUT, bytes);
  } catch (cause) {
    // A reader may leave once it has what it wants.
    if (codeOf(cause) !== "EPIPE") throw new Error(`cannot write the output: ${messageOf(cause)}`, { cause });
  }
}

/** @param {Uint8Array | string} bytes */
async function printError(bytes) {
  // If this fails, there is nowhere left to say so.
  await write(STDERR, bytes).catch(() => {});
}

/**
 * Settles once the system has all the bytes.
 * @param {number} fd
 * @param {Uint8Array | string} text
 * @returns {Promise<void>}
 */
async function write(fd, text) {
  let bytes = Buffer.from(text);
  // Node's streams are slow to load, and over a file take a short write, as on a full disk, for a
  // whole one. They are left what needs them: a Windows console, and a pipe that is full.
  try {
    while (bytes.length > 0 && !isTerminal(fd)) bytes = bytes.subarray(fs.writeSync(fd, bytes));
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
  }
  if (bytes.length === 0) return;
  const stream = fd === STDOUT ? process.stdout : process.stderr;
  // The callback gets the error too; without a listener it would also be thrown.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  const error = await new Promise((resolve) => stream.write(bytes, resolve));
  if (error) throw error;
}
