// Carries an event of Claude Code to the core, and its answer back.
// This runs before most tool calls, so it is CommonJS, which starts sooner.
const fs = require("node:fs");
const path = require("node:path");
const { mayConcernUs } = require("./concern.cjs");

// The status that makes Claude Code stop a call, and give the model our standard error.
const BLOCK = 2;

async function main() {
  const input = fs.readFileSync(0);
  const event = JSON.parse(input.toString());
  if (event.hook_event_name === "SessionStart") putOnPath();
  if (!mayConcernUs(event)) return;
  const { prepareOneCall } = await import("../pi-extension/host/one-call.js");
  const call = prepareOneCall(path.join(__dirname, "../wasm/pocketto.wasm"));
  const request = { args: ["hook"], input, program: path.join(__dirname, "../pi-extension/cli.js") };
  const { status, stdout, stderr } = await call(request, new AbortController().signal);
  if (status !== 0) throw new Error(stderr.toString());
  process.stdout.write(stdout);
}

// Claude Code runs this file's lines before each shell command of the session.
function putOnPath() {
  const file = process.env.CLAUDE_ENV_FILE;
  const bin = path.join(__dirname, "bin").replaceAll("'", "'\\''");
  // Git Bash splits PATH at the colon of a drive, so the shell spells the folder itself.
  if (file) fs.appendFileSync(file, `export PATH="$(cd '${bin}' && pwd):$PATH"\n`);
}

main().catch((error) => {
  console.error(`Pocketto's hook failed; reinstall or disable the plugin. ${error}`);
  process.exitCode = BLOCK;
});
