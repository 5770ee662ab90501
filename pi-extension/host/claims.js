import { codeOf, Refusal } from "./errors.js";
import { create, discard, read } from "./files.js";
import { fs } from "./fs.js";
import { onceReleased } from "./held-files.js";

/** The lock files that one call holds. */
export class Claims {
  /** @type {Map<string, { file: Buffer, bytes: Buffer }>} */
  #held = new Map();

  /**
   * @param {Buffer} file
   * @param {Buffer} temporary
   * @param {Buffer} bytes
   */
  claim(file, temporary, bytes) {
    create(temporary, bytes, { mode: 0o600, durable: true });
    try {
      fs.linkSync(temporary, file);
      this.#held.set(file.toString("hex"), { file, bytes });
    } finally {
      discard(temporary);
    }
  }

  /** @param {Buffer} file */
  release(file) {
    const key = file.toString("hex");
    const claim = this.#held.get(key);
    if (!claim) return;
    try {
      if (read(file, claim.bytes.length).equals(claim.bytes)) onceReleased(() => fs.unlinkSync(file));
    } catch (error) {
      const noLongerOurs = error instanceof Refusal || codeOf(error) === "ENOENT";
      if (!noLongerOurs) throw error;
    }
    this.#held.delete(key);
  }

  releaseAll() {
    for (const { file } of [...this.#held.values()].reverse()) {
      try {
        this.release(file);
      } catch {
        // The core recovers a lock that is left behind; the others must still go.
      }
    }
  }
}
