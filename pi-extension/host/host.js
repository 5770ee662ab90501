// The Node host as a library. It implements docs/host-interface.md.

import { runCall } from "./call.js";
import { compileFile } from "./guest.js";
import { Instance } from "./instance.js";

export { Trap } from "./errors.js";

/** @typedef {import("./call.js").Request} Request */
/** @typedef {import("./call.js").Result} Result */

// One for a long call and one for the quick calls beside it.
const WARM_INSTANCES = 2;

/** Runs calls on one module. Warm instances do not keep the process alive. */
export class Host {
  #file;
  /** @type {WebAssembly.Module | undefined} */
  #module;
  /** @type {Instance[]} */
  #idle = [];
  /** @type {Map<AbortController, Promise<Result>>} */
  #calls = new Map();

  /** @param {string | URL} file The module, read at the first call. */
  constructor(file) {
    this.#file = file;
  }

  /**
   * Calls never queue: each takes a warm instance or starts another. An aborted
   * call still has the core's result; one that trapped rejects with a `Trap`.
   * @param {Request} request
   * @returns {Promise<Result>}
   */
  async call(request) {
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (request.signal?.aborted) abort();
    request.signal?.addEventListener("abort", abort);
    const result = this.#callOnInstance(request, controller.signal);
    this.#calls.set(controller, result);
    try {
      return await result;
    } finally {
      this.#calls.delete(controller);
      request.signal?.removeEventListener("abort", abort);
    }
  }

  /** Aborts the running calls, waits for them and drops the warm instances. */
  async close() {
    for (const controller of this.#calls.keys()) controller.abort();
    await Promise.allSettled(this.#calls.values());
    for (const instance of this.#idle.splice(0)) instance.stop();
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} signal
   */
  async #callOnInstance(request, signal) {
    this.#idle = this.#idle.filter((instance) => !instance.stopped);
    const instance = this.#idle.pop() ?? new Instance(() => this.#compile());
    try {
      return await runCall(instance, request, signal);
    } finally {
      if (!instance.stopped && this.#idle.length < WARM_INSTANCES) this.#idle.push(instance);
      else instance.stop();
    }
  }

  #compile() {
    this.#module ??= compileFile(this.#file);
    return this.#module;
  }
}
