// Windows refuses to replace or remove a file while an editor, a scanner or another call reads it.
import { codeOf } from "./errors.js";

const HELD = ["EPERM", "EACCES", "EBUSY"];
// Doubling up to this, the pauses come to two seconds.
const LONGEST_PAUSE_MS = 1024;

/**
 * Makes the change, and on Windows tries again while its file may be held.
 * @param {() => void} change
 */
export function onceReleased(change) {
  for (let pause = 1; ; pause *= 2) {
    try {
      return change();
    } catch (error) {
      const held = process.platform === "win32" && HELD.includes(codeOf(error) ?? "");
      if (!held || pause > LONGEST_PAUSE_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}
