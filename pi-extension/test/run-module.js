// The command line on another module: node run-module.js MODULE.wasm args...
import { runCommandLine } from "../host/command-line.js";

await runCommandLine(process.argv[2], process.argv.slice(3));
