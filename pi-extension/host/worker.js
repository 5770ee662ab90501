// The thread that the guest runs on. It performs the primitives that answer at
// once, and waits for the main thread to perform those that belong to a call.

import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { aborted, codeOf, failure, messageOf } from "./errors.js";
import * as files from "./files.js";
import { fs } from "./fs.js";
import { ABORTED, REPLIED } from "./protocol.js";
import { createWasi } from "./wasi.js";
import { decode, encode, toFlag, toNumber } from "./wire.js";

/** @typedef {{ memory: WebAssembly.Memory, _initialize(): void, run(size: number): void }} Guest */

const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
/** @type {Int32Array} */
const shared = workerData;

/** @type {Record<string, (...args: Buffer[]) => import("./wire.js").Field[] | void>} */
const PRIMITIVES = {
  read: (file, limit) => [files.read(file, toNumber(limit))],
  list: files.list,
  stat: files.stat,
  resolve: (file) => [files.resolve(file)],
  mkdir: (directory, mode) => files.mkdir(directory, toNumber(mode)),
  replace: (file, temporary, bytes, mode, durable) =>
    files.replace(file, temporary, bytes, toNumber(mode), toFlag(durable)),
  rename: fs.renameSync,
  remove: files.remove,
  alive: (pid) => [isAlive(toNumber(pid))],
  env: (name) => [Object.hasOwn(process.env, String(name)) ? String(process.env[String(name)]) : ""],
  now() {
    const now = new Date();
    return [now.getTime(), -60 * now.getTimezoneOffset()];
  },
  sleep(milliseconds) {
    if (Atomics.wait(shared, ABORTED, 0, toNumber(milliseconds)) !== "timed-out") throw aborted();
  },
};

/** @type {Guest} */
let guest;
/** @type {ReturnType<typeof createWasi> | undefined} */
let wasi;
/** @type {Uint8Array} The message that the guest takes next. */
let ready;
/** @type {Uint8Array | undefined} */
let finish;

port.on("message", (/** @type {import("./protocol.js").Order} */ order) => {
  try {
    if ("module" in order) instantiate(order.module);
    else report({ finish: run(order.request), memory: guest.memory.buffer.byteLength });
  } catch (error) {
    report({ trap: (wasi?.takePrinted() || messageOf(error)).split("\n")[0] });
    port.close();
  }
});

/** @param {WebAssembly.Module} module */
function instantiate(module) {
  wasi = createWasi(module, memory);
  const imports = { wasi_snapshot_preview1: wasi.functions, pocketto: { send, take } };
  guest = /** @type {Guest} */ (new WebAssembly.Instance(module, imports).exports);
  guest._initialize();
}

/** @param {Uint8Array} request */
function run(request) {
  ready = request;
  finish = undefined;
  guest.run(request.length);
  if (!finish) throw new Error("it returned no result");
  return finish;
}

/**
 * @param {number} pointer
 * @param {number} size
 */
function memory(pointer, size) {
  // WebAssembly hands its unsigned numbers over as signed ones.
  return Buffer.from(guest.memory.buffer, pointer >>> 0, size >>> 0);
}

/** @param {number} pointer */
function take(pointer) {
  memory(pointer, ready.length).set(ready);
}

/**
 * @param {number} pointer
 * @param {number} size
 */
function send(pointer, size) {
  ready = perform(memory(pointer, size));
  return ready.length;
}

/** @param {Buffer} message */
function perform(message) {
  const [nameField, ...args] = decode(message);
  const name = String(nameField);
  if (name === "finish") {
    finish = new Uint8Array(message);
    return encode([""]);
  }
  if (!Object.hasOwn(PRIMITIVES, name)) return askMainThread(new Uint8Array(message));
  try {
    if (Atomics.load(shared, ABORTED)) throw aborted();
    return encode(["", ...(PRIMITIVES[name](...args) ?? [])]);
  } catch (error) {
    return encode(failure(error));
  }
}

/**
 * @param {Uint8Array} primitive
 * @returns {Uint8Array}
 */
function askMainThread(primitive) {
  report({ primitive });
  // A late wake-up from the previous reply must not pass for this one.
  while (Atomics.exchange(shared, REPLIED, 0) === 0) Atomics.wait(shared, REPLIED, 0);
  return receiveMessageOnPort(port)?.message;
}

/** @param {import("./protocol.js").Report} message */
function report(message) {
  port.postMessage(message);
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}
