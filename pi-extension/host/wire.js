// Messages are lists of byte strings, each after its length. See docs/host-interface.md.

/** @typedef {string | number | boolean | Uint8Array} Field */

const LENGTH_SIZE = 4;

/**
 * The message owns its memory, so it can be transferred to another thread.
 * @param {Field[]} fields
 */
export function encode(fields) {
  const parts = fields.map(toBytes);
  const message = Buffer.allocUnsafeSlow(parts.reduce((size, part) => size + LENGTH_SIZE + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    offset = message.writeUInt32LE(part.length, offset);
    message.set(part, offset);
    offset += part.length;
  }
  return message;
}

/**
 * The fields share the message's memory.
 * @param {Uint8Array} message
 */
export function decode(message) {
  const bytes = Buffer.from(message.buffer, message.byteOffset, message.length);
  /** @type {Buffer[]} */
  const fields = [];
  for (let offset = 0; offset < bytes.length; ) {
    const start = offset + LENGTH_SIZE;
    offset = start + bytes.readUInt32LE(offset);
    if (offset > bytes.length) throw new Error("truncated message");
    fields.push(bytes.subarray(start, offset));
  }
  return fields;
}

/** @param {Buffer} field */
export const toNumber = (field) => Number(field.toString());

/** @param {Buffer} field */
export const toFlag = (field) => field.length > 0;

/** @param {string} path A path in the system's own spelling. */
export const wirePath = (path) => (process.platform === "win32" ? path.replaceAll("\\", "/") : path);

/** @param {Field} field */
function toBytes(field) {
  if (typeof field === "object") return field;
  if (typeof field === "boolean") return Buffer.from(field ? "1" : "");
  return Buffer.from(String(field));
}
