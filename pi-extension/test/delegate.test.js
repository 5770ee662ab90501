import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Host } from "../host/host.js";

test("a library call reaches the Enterprise module from its worker", async (t) => {
  const dir = mkdtempSync(join(tmpdir(), "pocketto-delegate-"));
  const host = new Host(new URL("../../wasm/pocketto.wasm", import.meta.url));
  t.after(() => host.close().then(() => rmSync(dir, { recursive: true })));
  const { stdout } = await host.call({ args: ["mode", "--json"], dir, caller: "agent" });
  assert.equal(JSON.parse(String(stdout)).data.enterprise, false);
});
