/** What a program wrote to one stream. */
export class Output {
  size = 0;
  /** @type {Buffer[]} */
  #chunks = [];
  #kept = 0;

  /**
   * @param {Buffer} chunk
   * @param {number} limit
   */
  add(chunk, limit) {
    this.#chunks.push(chunk);
    this.size += chunk.length;
    this.#kept += chunk.length;
    // Trimming only at twice the limit keeps the copying linear.
    if (this.#kept > 2 * limit) {
      this.#chunks = [this.last(limit)];
      this.#kept = limit;
    }
  }

  /** @param {number} limit */
  last(limit) {
    return Buffer.concat(this.#chunks).subarray(Math.max(0, this.#kept - limit));
  }
}
