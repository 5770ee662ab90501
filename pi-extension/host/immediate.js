// The primitives that answer at once and leave nothing to undo, so any thread can perform them.
import { aborted, codeOf, failure } from "./errors.js";
import * as files from "./files.js";
import { decode, encode, toFlag, toNumber } from "./wire.js";

/** @type {Record<string, (...args: Buffer[]) => import("./wire.js").Field[] | void>} */
const PRIMITIVES = {
  read: (file, limit) => [files.read(file, toNumber(limit))],
  list: files.list,
  stat: files.stat,
  resolve: (file) => [files.resolve(file)],
  mkdir: (directory, mode) => files.mkdir(directory, toNumber(mode)),
  replace: (file, temporary, bytes, mode, durable) =>
    files.replace(file, temporary, bytes, toNumber(mode), toFlag(durable)),
  remove: files.remove,
  move: files.move,
  alive: (pid) => [isAlive(toNumber(pid))],
  env: (name) => [Object.hasOwn(process.env, String(name)) ? String(process.env[String(name)]) : ""],
  now() {
    const now = new Date();
    return [now.getTime(), -60 * now.getTimezoneOffset()];
  },
};

/**
 * @param {Uint8Array} primitive
 * @param {boolean} callAborted
 * @returns The reply, or nothing if the primitive is not one of these.
 */
export function performImmediate(primitive, callAborted) {
  const [nameField, ...args] = decode(primitive);
  const name = String(nameField);
  if (!Object.hasOwn(PRIMITIVES, name)) return undefined;
  try {
    if (callAborted) throw aborted();
    return encode(["", ...(PRIMITIVES[name](...args) ?? [])]);
  } catch (error) {
    return encode(failure(error));
  }
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}
