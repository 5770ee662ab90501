import { createRequire } from "node:module";

/**
 * Importing node:fs would load all its lazy parts, streams included, on every start of a thread.
 * @type {typeof import("node:fs")}
 */
export const fs = createRequire(import.meta.url)("node:fs");
