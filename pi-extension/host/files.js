// The file primitives. Paths stay bytes, so names that are not UTF-8 survive.

import path from "node:path";
import { codeOf, Refusal, tooLarge } from "./errors.js";
import { fs } from "./fs.js";
import { onceReleased } from "./held-files.js";
import { wirePath } from "./wire.js";

const { O_RDONLY, O_NONBLOCK = 0, O_NOCTTY = 0 } = fs.constants;
const PERMISSION_BITS = 0o777;
const OWNER_MAY_EXECUTE = 0o100;

/**
 * @param {Buffer} file
 * @param {number} limit
 */
export function read(file, limit) {
  // Opening a device can act on it, and a socket cannot be opened at all.
  requireRegular(fs.statSync(file));
  const fd = fs.openSync(file, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  try {
    const stats = fs.fstatSync(fd);
    requireRegular(stats);
    return readToEnd(fd, stats.size, limit);
  } finally {
    fs.closeSync(fd);
  }
}

/** @param {Buffer} directory */
export function list(directory) {
  // Asked for buffers, Bun returns bare names. Latin-1 carries the same bytes.
  if (process.versions.bun) {
    const entries = fs.readdirSync(directory, { withFileTypes: true, encoding: "latin1" });
    return entries.flatMap((entry) => [Buffer.from(entry.name, "latin1"), kindOf(entry)]);
  }
  const entries = fs.readdirSync(directory, { withFileTypes: true, encoding: "buffer" });
  return entries.flatMap((entry) => [entry.name, kindOf(entry)]);
}

/** @param {Buffer} file */
export function stat(file) {
  const stats = fs.statSync(file, { bigint: true });
  const mine = !process.geteuid || Number(stats.uid) === process.geteuid();
  const executable = stats.isFile() && (Number(stats.mode) & OWNER_MAY_EXECUTE) !== 0;
  return [kindOf(stats), String(stats.size), String(stats.mtimeMs), String(stats.ino), mine, executable];
}

/** @param {Buffer | string} file */
export function resolve(file) {
  const resolved = fs.realpathSync.native(file, "buffer");
  return process.platform === "win32" ? wirePath(resolved.toString()) : resolved;
}

/**
 * @param {Buffer} directory
 * @param {number} mode
 */
export function mkdir(directory, mode) {
  fs.mkdirSync(directory, { recursive: true, mode });
}

/**
 * @param {Buffer} file
 * @param {Buffer} temporary
 * @param {Buffer} bytes
 * @param {number} mode
 * @param {boolean} durable
 */
export function replace(file, temporary, bytes, mode, durable) {
  const old = fs.lstatSync(file, { throwIfNoEntry: false });
  const inherited = old?.isFile() ? old.mode & PERMISSION_BITS : undefined;
  create(temporary, bytes, { mode: inherited ?? mode, exact: inherited !== undefined, durable });
  try {
    onceReleased(() => fs.renameSync(temporary, file));
  } catch (error) {
    discard(temporary);
    throw error;
  }
  if (durable) flushParent(file);
}

/** @param {Buffer} file */
export function remove(file) {
  if (fs.lstatSync(file).isDirectory()) fs.rmdirSync(file);
  else onceReleased(() => fs.unlinkSync(file));
}

/**
 * @param {Buffer} from
 * @param {Buffer} to
 */
export function move(from, to) {
  if (fs.lstatSync(to, { throwIfNoEntry: false })) throw new Refusal("exists", "the name is taken");
  onceReleased(() => fs.renameSync(from, to));
}

/**
 * Writes a file that must not exist yet, and leaves none on failure.
 * @param {Buffer} file
 * @param {Buffer} bytes
 * @param {{ mode: number, exact?: boolean, durable: boolean }} options `exact` overrides the umask.
 */
export function create(file, bytes, { mode, exact, durable }) {
  const fd = fs.openSync(file, "wx", mode);
  try {
    try {
      if (exact) fs.fchmodSync(fd, mode);
      fs.writeFileSync(fd, bytes);
      if (durable) fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
  } catch (error) {
    discard(file);
    throw error;
  }
}

/** @param {Buffer} temporary */
export function discard(temporary) {
  try {
    fs.unlinkSync(temporary);
  } catch {
    // The outcome of the primitive matters more than that of tidying up.
  }
}

/**
 * @param {number} fd
 * @param {number} expected
 * @param {number} limit
 */
function readToEnd(fd, expected, limit) {
  let buffer = Buffer.allocUnsafe(Math.min(expected, limit) + 1);
  for (let size = 0; ; ) {
    const count = fs.readSync(fd, buffer, size, buffer.length - size, null);
    if (count === 0) return buffer.subarray(0, size);
    size += count;
    if (size > limit) throw tooLarge(limit);
    if (size === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * size + 4096, limit + 1));
  }
}

/** @param {Buffer} file */
function flushParent(file) {
  // Windows cannot flush a directory.
  if (process.platform === "win32") return;
  const fd = fs.openSync(Buffer.from(path.dirname(file.toString("latin1")), "latin1"), "r");
  try {
    fs.fsyncSync(fd);
  } catch (error) {
    // Nor can some network and shared-folder file systems.
    if (!["EINVAL", "ENOTSUP", "ENOSYS"].includes(codeOf(error) ?? "")) throw error;
  } finally {
    fs.closeSync(fd);
  }
}

/** @param {import("node:fs").Stats} stats */
function requireRegular(stats) {
  if (stats.isDirectory()) throw new Refusal("is-directory", "is a directory");
  if (!stats.isFile()) throw new Refusal("not-regular", "not a regular file");
}

/** @param {Pick<import("node:fs").Stats, "isFile" | "isDirectory" | "isSymbolicLink">} entry */
function kindOf(entry) {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "dir";
  return entry.isSymbolicLink() ? "link" : "other";
}
