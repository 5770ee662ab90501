#!/usr/bin/env node
import { runCommandLine } from "./host/command-line.js";

await runCommandLine(new URL("../wasm/pocketto.wasm", import.meta.url), process.argv.slice(2));
