// The host for a process that makes one call.
import { runCall } from "./call.js";
import { builtin } from "./fs.js";
import { compileFile } from "./guest.js";
import { onMainThread } from "./main-thread.js";

/**
 * @param {string | URL} module
 * @returns {(request: import("./call.js").Request, signal: AbortSignal) => Promise<import("./call.js").Result>}
 */
export function prepareOneCall(module) {
  // One call runs few of the module's functions, and is mostly over before optimised code would pay off.
  // A changed flag voids Node's cache of its own compiled code, so this comes after the imports.
  /** @type {typeof import("node:v8")} */
  const v8 = builtin("node:v8");
  v8.setFlagsFromString("--wasm-lazy-validation");
  v8.setFlagsFromString("--wasm-tiering-budget=500000000");
  const runner = onMainThread(compileFile(module));
  return (request, signal) => runCall(runner, request, signal);
}
