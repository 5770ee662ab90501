// What the main thread and a worker say to each other.

/** Slots of the Int32Array that they share. */
export const ABORTED = 0;
export const REPLIED = 1;
export const SLOT_COUNT = 2;

/** @typedef {{ module: WebAssembly.Module } | { request: Uint8Array }} Order */
/** @typedef {{ primitive: Uint8Array } | { finish: Uint8Array, memory: number } | { trap: string }} Report */
