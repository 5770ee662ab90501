import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createWorld, PLAN, PLAN_FILE } from "./real-pi.js";
import { pocketto } from "./scripted-model.js";

test("tests run in the shell of Pi's settings, after its command prefix", async (t) => {
  const folder = fs.mkdtempSync(join(tmpdir(), "pocketto-shell-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const shellPath = join(folder, "own-shell");
  fs.writeFileSync(shellPath, '#!/bin/sh\nSTARTED_BY=own-shell exec bash "$@"\n', { mode: 0o755 });
  const shellCommandPrefix = `shopt -s expand_aliases\nalias suite='test "$STARTED_BY" = own-shell'`;
  const world = await createWorld(t, () => [pocketto("verify", PLAN, "T1")], {
    tasks: 1,
    settings: { shellPath, shellCommandPrefix },
  });
  world.write(PLAN_FILE, world.read(PLAN_FILE).replace(/(verify (?:FAIL|PASS):\s*)`[^`]+`/g, "$1`suite`"));
  world.cli("structure", PLAN_FILE, "--amend");
  world.write("work.txt", "");
  world.git("add", "work.txt");
  world.git("commit", "-m", "Work");

  const { results } = await world.headless("Verify it");
  assert.match(results[0].text, /\$ suite\n {2}passed/);
});
