// Node gives a child sockets for its streams, and Linux cannot open a socket as
// /dev/stdout, which scripts often do. Node cannot make a pipe, but mkfifo can.
import { execFileSync } from "node:child_process";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { locate } from "./environment.js";
import { fs } from "./fs.js";

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;
// One start of mkfifo serves four programs.
const BATCH = 8;

/** @type {number[]} The reading ends of pipes that no program has had. */
const spare = [];

/**
 * @typedef {object} Pipes
 * @property {number[]} theirs The child's input, output and errors. The caller closes them.
 * @property {Socket[]} ours The other ends of its output and errors.
 */

/**
 * @param {Buffer} input
 * @returns {Pipes | undefined} Nothing where sockets do as well, or are all that can be had.
 */
export function openPipes(input) {
  if (process.platform !== "linux") return undefined;
  /** @type {number[]} */
  const theirs = [];
  try {
    if (spare.length < 2) spare.push(...openUnnamed(BATCH, makePipes));
    // A file, because opening a named pipe again would wait for a writer.
    const [stdin] =
      input.length > 0 ? openUnnamed(1, ([file]) => fs.writeFileSync(file, input)) : [fs.openSync("/dev/null", "r")];
    theirs.push(stdin);
    for (const reader of spare.slice(0, 2)) theirs.push(fs.openSync(`/proc/self/fd/${reader}`, O_WRONLY));
    return { theirs, ours: spare.splice(0, 2).map((fd) => new Socket({ fd, writable: false })) };
  } catch {
    for (const fd of theirs) fs.closeSync(fd);
    return undefined;
  }
}

/** @param {string[]} files */
function makePipes(files) {
  execFileSync(locate("mkfifo", process.env), files, { stdio: "ignore" });
}

/**
 * Opens files for reading that are gone from the disk when it returns.
 * @param {number} count
 * @param {(files: string[]) => void} make
 */
function openUnnamed(count, make) {
  const directory = fs.mkdtempSync(path.join(tmpdir(), "pocketto-"));
  try {
    const files = Array.from({ length: count }, (_, index) => path.join(directory, String(index)));
    make(files);
    return files.map((file) => fs.openSync(file, O_RDONLY | O_NONBLOCK));
  } finally {
    for (const name of fs.readdirSync(directory)) fs.unlinkSync(path.join(directory, name));
    fs.rmdirSync(directory);
  }
}
