// The `delegate` primitive. It is loaded only when asked for, so Core's commands pay nothing for it.
import { aborted, Trap } from "./errors.js";
import { fs } from "./fs.js";
import { compileFile } from "./guest.js";
import { Instance } from "./instance.js";
import { toNumber } from "./wire.js";

const MODULE = new URL("../../wasm/enterprise.wasm", import.meta.url);

/**
 * @param {typeof import("./call.js").runCall} runCall What runs the call that asks, and so can run another.
 * @param {Buffer[]} fields
 * @param {import("./call.js").Request} request The call that asks.
 * @param {AbortSignal} signal
 * @returns {Promise<import("./wire.js").Field[]>}
 */
export async function delegate(runCall, [dir, timeout, ...args], { program, onProgress }, signal) {
  fs.accessSync(MODULE);
  const instance = new Instance(() => compileFile(MODULE));
  const controller = new AbortController();
  const stop = () => controller.abort();
  const timer = setTimeout(stop, toNumber(timeout));
  signal.addEventListener("abort", stop);
  try {
    if (signal.aborted) throw aborted();
    const request = { args: args.map(String), dir: String(dir), program, onProgress, enterprise: true };
    const outcome = await runCall(instance, request, controller.signal).then(
      ({ status, stdout, stderr }) => ["exited", status, stdout, stderr],
      (error) => {
        if (error instanceof Trap) return ["signalled", 0, "", error.reason];
        throw error;
      },
    );
    if (signal.aborted) throw aborted();
    return controller.signal.aborted ? ["timeout", 0, "", ""] : outcome;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    instance.stop();
  }
}
