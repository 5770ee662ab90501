import { SHARE_ENV, Worker } from "node:worker_threads";
import { messageOf } from "./errors.js";
import { ABORTED, REPLIED, SLOT_COUNT } from "./protocol.js";

// Long enough to end a stubborn program first, and for the guest to say so.
const ABORT_PATIENCE_MS = 5000;

/** The guest stopped without a result. */
export class Trap extends Error {
  /** @param {string} cause */
  constructor(cause) {
    super(`the core stopped unexpectedly: ${cause}`);
  }
}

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
  /** @type {Trap | undefined} */
  #trap;
  /** @type {{ perform(primitive: Uint8Array): Promise<Uint8Array>, resolve(finish: Uint8Array): void, reject(trap: Trap): void } | undefined} */
  #current;

  constructor() {
    this.#worker.on("message", (report) => this.#receive(report));
    this.#worker.on("error", (error) => this.stop(messageOf(error)));
    this.#worker.on("exit", () => this.stop("its thread ended"));
    this.#worker.unref();
  }

  get stopped() {
    return this.#trap !== undefined;
  }

  /** @param {WebAssembly.Module} module */
  load(module) {
    this.#worker.postMessage({ module });
  }

  /**
   * @param {Uint8Array} request
   * @param {(primitive: Uint8Array) => Promise<Uint8Array>} perform Never rejects.
   * @param {AbortSignal} signal
   * @returns {Promise<Uint8Array>} The guest's `finish` message.
   */
  async run(request, perform, signal) {
    if (this.#trap) throw this.#trap;
    /** @type {NodeJS.Timeout | undefined} */
    let watchdog;
    const abort = () => {
      this.#raise(ABORTED);
      watchdog = setTimeout(() => this.stop("it kept running after the call was aborted"), ABORT_PATIENCE_MS);
    };
    Atomics.store(this.#shared, ABORTED, 0);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    this.#worker.ref();
    try {
      return await new Promise((resolve, reject) => {
        this.#current = { perform, resolve, reject };
        this.#worker.postMessage({ request });
      });
    } finally {
      this.#current = undefined;
      this.#worker.unref();
      signal.removeEventListener("abort", abort);
      clearTimeout(watchdog);
    }
  }

  /** @param {string} cause */
  stop(cause) {
    if (this.#trap) return;
    this.#trap = new Trap(cause);
    this.#current?.reject(this.#trap);
    void this.#worker.terminate();
  }

  /** @param {import("./protocol.js").Report} report */
  async #receive(report) {
    if ("trap" in report) this.stop(report.trap);
    else if ("finish" in report) this.#current?.resolve(report.finish);
    else if (this.#current) {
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
