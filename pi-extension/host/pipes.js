// Node gives a child sockets for its streams, and Linux cannot open a socket as
// /dev/stdout, which scripts often do. Node cannot make a pipe, but mkfifo can.
import { execFileSync } from "node:child_process";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { locate } from "./environment.js";
import { fs } from "./fs.js";

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;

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
  const opened = [];
  /** @type {(file: string, flags: number) => number} */
  const open = (file, flags) => opened[opened.push(fs.openSync(file, flags)) - 1];
  let directory;
  try {
    directory = fs.mkdtempSync(path.join(tmpdir(), "pocketto-"));
    const fifos = [path.join(directory, "output"), path.join(directory, "errors")];
    execFileSync(locate("mkfifo", process.env), fifos, { stdio: "ignore" });
    // A file, because opening a named pipe again would wait for a writer.
    const inputFile = input.length > 0 ? path.join(directory, "input") : "/dev/null";
    if (input.length > 0) fs.writeFileSync(inputFile, input);
    const readers = fifos.map((fifo) => open(fifo, O_RDONLY | O_NONBLOCK));
    const theirs = [open(inputFile, O_RDONLY), ...fifos.map((fifo) => open(fifo, O_WRONLY))];
    return { theirs, ours: readers.map((fd) => new Socket({ fd, writable: false })) };
  } catch {
    for (const fd of opened) fs.closeSync(fd);
    return undefined;
  } finally {
    if (directory) fs.rmSync(directory, { recursive: true, force: true });
  }
}
