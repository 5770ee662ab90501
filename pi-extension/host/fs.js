import { createRequire } from "node:module";

/** Loads one of Node's modules. An import would also load all its lazy parts, on every start. */
export const builtin = createRequire(import.meta.url);

/** @type {typeof import("node:fs")} */
export const fs = builtin("node:fs");
