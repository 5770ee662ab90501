// The few WASI functions that the Go runtime needs. node:wasi would print a
// warning, differs on Bun and hands the guest the process's real streams.

import { builtin, fs } from "./fs.js";

const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;
const REALTIME_CLOCK = 0;
const CLOCK_EVENT = 0;
const EVENT_SIZE = 32;
const PRINTED_LIMIT = 4096;

/**
 * @param {WebAssembly.Module} module
 * @param {(pointer: number, size: number) => Buffer<ArrayBuffer>} memory A view of the guest's memory.
 */
export function createWasi(module, memory) {
  let printed = Buffer.alloc(0);

  /** @type {(countPointer: number, sizePointer: number) => number} */
  const emptyList = (countPointer, sizePointer) => {
    memory(countPointer, 4).fill(0);
    memory(sizePointer, 4).fill(0);
    return SUCCESS;
  };

  /** @type {Record<string, (...args: number[]) => number>} */
  const functions = {
    args_sizes_get: emptyList,
    args_get: () => SUCCESS,
    environ_sizes_get: emptyList,
    environ_get: () => SUCCESS,
    sched_yield: () => SUCCESS,
    fd_prestat_get: () => BAD_DESCRIPTOR,

    clock_time_get(clock, _precision, pointer) {
      const nanoseconds = clock === REALTIME_CLOCK ? BigInt(Date.now()) * 1_000_000n : process.hrtime.bigint();
      memory(pointer, 8).writeBigUInt64LE(nanoseconds);
      return SUCCESS;
    },

    random_get(pointer, size) {
      fillRandom(memory(pointer, size));
      return SUCCESS;
    },

    fd_write(_fd, vectors, count, writtenPointer) {
      let written = 0;
      for (let index = 0; index < count; index++) {
        const vector = memory(vectors + 8 * index, 8);
        const bytes = memory(vector.readUInt32LE(0), vector.readUInt32LE(4));
        if (printed.length < PRINTED_LIMIT) printed = Buffer.concat([printed, bytes]);
        written += bytes.length;
      }
      memory(writtenPointer, 4).writeUInt32LE(written);
      return SUCCESS;
    },

    // With no descriptors, the runtime only ever waits for one relative timeout.
    poll_oneoff(subscriptionPointer, eventPointer, count, countPointer) {
      const subscription = memory(subscriptionPointer, 48);
      if (count !== 1 || subscription[8] !== CLOCK_EVENT) return NOT_SUPPORTED;
      const milliseconds = Number(subscription.readBigUInt64LE(24)) / 1e6;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
      memory(eventPointer, EVENT_SIZE).fill(0).set(subscription.subarray(0, 8));
      memory(countPointer, 4).writeUInt32LE(1);
      return SUCCESS;
    },

    proc_exit(status) {
      throw new Error(`exit status ${status}`);
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) functions[name] ??= () => NOT_SUPPORTED;

  return {
    functions,
    /** Hands over what the runtime has printed: the text of a panic. */
    takePrinted() {
      const text = printed.toString().trim();
      printed = Buffer.alloc(0);
      return text;
    },
  };
}

/** @param {Buffer} bytes */
function fillRandom(bytes) {
  if (process.platform === "win32") return void builtin("node:crypto").randomFillSync(bytes);
  // Loading node:crypto would add a twentieth to a command's time.
  const fd = fs.openSync("/dev/urandom", "r");
  try {
    for (let filled = 0; filled < bytes.length; ) filled += fs.readSync(fd, bytes.subarray(filled));
  } finally {
    fs.closeSync(fd);
  }
}
