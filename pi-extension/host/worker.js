// The thread that a library's guest runs on. It performs the immediate primitives,
// and waits for the main thread to perform those that belong to a call.

import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { messageOf, Trap } from "./errors.js";
import { Guest } from "./guest.js";
import { performImmediate } from "./immediate.js";
import { ABORTED, REPLIED } from "./protocol.js";

// Errors here only become replies, and a missing file is common.
Error.stackTraceLimit = 0;

const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
/** @type {Int32Array} */
const shared = workerData;

/** @type {Guest} */
let guest;

port.on("message", async (/** @type {import("./protocol.js").Order} */ order) => {
  try {
    if ("module" in order) guest = new Guest(order.module);
    else report({ finish: await guest.run(order.request, perform), memory: guest.memorySize });
  } catch (error) {
    report({ trap: error instanceof Trap ? error.reason : messageOf(error) });
    port.close();
  }
});

/** @param {Uint8Array} primitive */
function perform(primitive) {
  return performImmediate(primitive, Atomics.load(shared, ABORTED) !== 0) ?? askMainThread(new Uint8Array(primitive));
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
