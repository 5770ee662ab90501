import { SHARE_ENV, Worker } from "node:worker_threads";
import { messageOf, Trap } from "./errors.js";
import { ABORTED, REPLIED, SLOT_COUNT } from "./protocol.js";

// Long enough to end a stubborn program first, and for the guest to say so.
const ABORT_PATIENCE_MS = 3000;
// A module's memory never shrinks, so an instance past this size is not kept.
const WARM_MEMORY_LIMIT = 128 * 1024 * 1024;

/**
 * @typedef {object} Running
 * @property {(primitive: Uint8Array) => Promise<Uint8Array>} perform
 * @property {(finish: Uint8Array) => void} resolve
 * @property {(failure: Error) => void} reject
 */

/** One instance of a module on a thread of its own, handling one request at a time. */
export class Instance {
  #shared = new Int32Array(new SharedArrayBuffer(SLOT_COUNT * Int32Array.BYTES_PER_ELEMENT));
  #worker = new Worker(new URL("./worker.js", import.meta.url), {
    workerData: this.#shared,
    env: SHARE_ENV,
    // The embedding program's loaders and streams are none of the guest's business.
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  /** @type {Promise<void>} */
  #loaded;
  /** @type {Error | undefined} */
  #failure;
  /** @type {Running | undefined} */
  #current;

  /** @param {() => WebAssembly.Module} compile Called once the thread has booted. */
  constructor(compile) {
    this.#worker.on("message", (report) => this.#receive(report));
    this.#worker.on("error", (error) => this.stop(new Trap(messageOf(error))));
    this.#worker.on("exit", () => this.stop(new Trap("its thread ended")));
    this.#worker.unref();
    this.#loaded = new Promise((resolve) => this.#worker.once("online", resolve))
      .then(() => this.#worker.postMessage({ module: compile() }))
      .catch((error) => this.stop(error));
  }

  get stopped() {
    return this.#failure !== undefined;
  }

  /**
   * @param {Uint8Array} request
   * @param {(primitive: Uint8Array) => Promise<Uint8Array>} perform Never rejects.
   * @param {AbortSignal} signal
   * @returns {Promise<Uint8Array>} The guest's `finish` message.
   */
  async run(request, perform, signal) {
    if (this.#failure) throw this.#failure;
    /** @type {NodeJS.Timeout | undefined} */
    let watchdog;
    const abort = () => {
      this.#raise(ABORTED);
      watchdog = setTimeout(() => this.stop(new Trap("it ignored the abort")), ABORT_PATIENCE_MS);
    };
    Atomics.store(this.#shared, ABORTED, 0);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    this.#worker.ref();
    try {
      return await new Promise((resolve, reject) => {
        this.#current = { perform, resolve, reject };
        void this.#loaded.then(() => this.#worker.postMessage({ request }));
      });
    } finally {
      this.#current = undefined;
      this.#worker.unref();
      signal.removeEventListener("abort", abort);
      clearTimeout(watchdog);
    }
  }

  /** @param {Error} failure What a running call rejects with. */
  stop(failure = new Error("the instance was stopped")) {
    if (this.#failure) return;
    this.#failure = failure;
    this.#current?.reject(failure);
    void this.#worker.terminate();
  }

  /** @param {import("./protocol.js").Report} report */
  async #receive(report) {
    if ("trap" in report) this.stop(new Trap(report.trap));
    else if ("finish" in report) {
      this.#current?.resolve(report.finish);
      if (report.memory > WARM_MEMORY_LIMIT) this.stop();
    } else if (this.#current) {
      this.#worker.postMessage(await this.#current.perform(report.primitive));
      this.#raise(REPLIED);
    }
  }

  /** @param {number} slot */
  #raise(slot) {
    Atomics.store(this.#shared, slot, 1);
    Atomics.notify(this.#shared, slot);
  }
}
