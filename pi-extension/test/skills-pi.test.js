import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PI = join(ROOT, "node_modules/.bin/pi");

// Pi drops a skill whose front matter it cannot read, and says nothing.
test("Pi lists every skill of the installed package, and doctor finds it", async (t) => {
  const home = fs.mkdtempSync(join(tmpdir(), "pocketto-skills-"));
  t.after(() => fs.rmSync(home, { recursive: true, force: true }));
  const PATH = dirname(process.execPath) + delimiter + process.env.PATH;
  const env = { PATH, HOME: home, PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
  const options = { cwd: home, env, encoding: "utf8" };
  execFileSync(process.execPath, [PI, "install", ROOT], options);
  assert.match(
    execFileSync(process.execPath, [join(ROOT, "pi-extension/cli.js"), "doctor"], options),
    /^ok +agent +Pi has/m,
  );

  const pi = spawn(process.execPath, [PI, "--no-session", "--no-extensions", "--mode", "rpc"], options);
  const closed = once(pi, "close");
  pi.stdin.write('{"type": "get_commands"}\n');
  let commands = [];
  for await (const line of createInterface(pi.stdout)) {
    const message = JSON.parse(line);
    if (message.command !== "get_commands") continue;
    commands = message.data.commands;
    pi.stdin.end();
  }
  await closed;
  const skills = commands.filter(({ source }) => source === "skill").map(({ name }) => name);
  const folders = fs.readdirSync(join(ROOT, "skills")).map((name) => `skill:${name}`);
  assert.deepEqual(skills.sort(), folders.sort());
});
