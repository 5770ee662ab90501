// Runs a guest on the main thread, for a process that makes one call. A worker
// would take longer to start than most commands do to run.
import { Guest } from "./guest.js";
import { performImmediate } from "./immediate.js";

// A signal is only seen when the event loop turns.
const TURN_INTERVAL_MS = 50;

/**
 * @param {WebAssembly.Module} module
 * @returns {import("./call.js").Runner}
 */
export function onMainThread(module) {
  const guest = new Guest(module);
  let lastTurn = Date.now();
  const turn = async () => {
    // The first of these may come before the loop has polled.
    await new Promise(setImmediate);
    await new Promise(setImmediate);
    lastTurn = Date.now();
  };
  return {
    run(request, performForCall, signal) {
      /** @param {Uint8Array} primitive */
      const perform = (primitive) =>
        performImmediate(primitive, signal.aborted) ?? performForCall(new Uint8Array(primitive));
      return guest.run(request, (primitive) => {
        if (Math.abs(Date.now() - lastTurn) < TURN_INTERVAL_MS) return perform(primitive);
        const copy = new Uint8Array(primitive);
        return turn().then(() => perform(copy));
      });
    },
  };
}
