// A module's instance on the present thread, and its side of the messages.
import { messageOf, Trap } from "./errors.js";
import { fs } from "./fs.js";
import { createWasi } from "./wasi.js";
import { decode, encode } from "./wire.js";

/** @typedef {{ memory: WebAssembly.Memory, _initialize(): void, run(size: number): void, resume(size: number): void }} Exports */
/** @typedef {(primitive: Uint8Array) => Uint8Array | Promise<Uint8Array>} Perform Its argument is valid until it returns. */

const PENDING = -1;

/** @param {string | URL} file */
export function compileFile(file) {
  try {
    return new WebAssembly.Module(fs.readFileSync(file));
  } catch (cause) {
    throw new Error(`cannot load ${file}: ${messageOf(cause)}`, { cause });
  }
}

export class Guest {
  #wasi;
  #exports;
  /** @type {Perform} */
  #perform = () => {
    throw new Error("the module used the host outside a request");
  };
  /** @type {Uint8Array} The message that the guest takes next. */
  #ready = new Uint8Array();
  /** @type {Promise<Uint8Array> | undefined} */
  #pending;
  /** @type {Uint8Array | undefined} */
  #finish;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#wasi = createWasi(module, (pointer, size) => this.#memory(pointer, size));
    /** @type {{ send(pointer: number, size: number): number, take(pointer: number): void }} */
    const pocketto = {
      send: (pointer, size) => this.#send(this.#memory(pointer, size)),
      take: (pointer) => this.#memory(pointer, this.#ready.length).set(this.#ready),
    };
    const imports = { wasi_snapshot_preview1: this.#wasi.functions, pocketto };
    this.#exports = /** @type {Exports} */ (new WebAssembly.Instance(module, imports).exports);
    this.#enter(() => this.#exports._initialize());
  }

  get memorySize() {
    return this.#exports.memory.buffer.byteLength;
  }

  /**
   * @param {Uint8Array} request
   * @param {Perform} perform While a promised reply is outstanding, the thread is free.
   * @returns {Promise<Uint8Array>} The guest's `finish` message.
   */
  async run(request, perform) {
    [this.#ready, this.#perform, this.#finish] = [request, perform, undefined];
    this.#enter(() => this.#exports.run(request.length));
    while (this.#pending) {
      this.#ready = await this.#pending;
      this.#pending = undefined;
      this.#enter(() => this.#exports.resume(this.#ready.length));
    }
    if (!this.#finish) throw new Trap("it returned no result");
    return this.#finish;
  }

  /** @param {() => void} call */
  #enter(call) {
    try {
      call();
    } catch (error) {
      // The Go runtime's own words say more than "unreachable".
      throw new Trap((this.#wasi.takePrinted() || messageOf(error)).split("\n")[0]);
    }
  }

  /** @param {Buffer} message */
  #send(message) {
    const finishing = String(decode(message)[0]) === "finish";
    if (finishing) this.#finish = new Uint8Array(message);
    const reply = finishing ? encode([""]) : this.#perform(message);
    if (reply instanceof Promise) {
      this.#pending = reply;
      return PENDING;
    }
    this.#ready = reply;
    return reply.length;
  }

  /**
   * @param {number} pointer
   * @param {number} size
   */
  #memory(pointer, size) {
    // WebAssembly hands its unsigned numbers over as signed ones.
    return Buffer.from(this.#exports.memory.buffer, pointer >>> 0, size >>> 0);
  }
}
