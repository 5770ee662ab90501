// The files are real. Windows, and its refusals while a reader holds one, are simulated.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Claims } from "../host/claims.js";
import { remove, replace } from "../host/files.js";
import { fs } from "../host/fs.js";

function scene(t, platform) {
  const dir = fs.mkdtempSync(join(tmpdir(), "pocketto-held-"));
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  t.after(() => {
    Object.defineProperty(process, "platform", { value: real });
    t.mock.restoreAll();
    fs.rmSync(dir, { recursive: true });
  });
  t.mock.method(Atomics, "wait", () => "timed-out");
  const [file, temporary] = ["log.json", "next"].map((name) => Buffer.from(join(dir, name)));
  fs.writeFileSync(file, "old");
  const hold = (method, times) => {
    const refuse = () => {
      throw Object.assign(new Error("held"), { code: "EPERM" });
    };
    const { mock } = t.mock.method(fs, method);
    for (let call = 0; call < times; call++) mock.mockImplementationOnce(refuse, call);
  };
  return { dir, file, temporary, hold, write: () => replace(file, temporary, Buffer.from("new"), 0o644, false) };
}

test("on Windows a held file is replaced and removed once its reader lets go", (t) => {
  const { dir, file, hold, write } = scene(t, "win32");
  hold("renameSync", 5);
  write();
  assert.equal(fs.readFileSync(file, "utf8"), "new");
  hold("unlinkSync", 5);
  remove(file);
  assert.deepEqual(fs.readdirSync(dir), []);
});

test("on Windows a lock is released although a waiter is reading it", (t) => {
  const { dir, temporary, hold } = scene(t, "win32");
  const [claims, lock] = [new Claims(), Buffer.from(join(dir, "lock"))];
  claims.claim(lock, temporary, Buffer.from("ours"));
  hold("unlinkSync", 5);
  claims.release(lock);
  assert.deepEqual(fs.readdirSync(dir), ["log.json"]);
});

for (const [platform, refusals] of [
  ["win32", 100],
  ["linux", 1],
]) {
  test(`on ${platform} a lasting refusal leaves the old file, and no other`, (t) => {
    const { dir, file, hold, write } = scene(t, platform);
    hold("renameSync", refusals);
    assert.throws(write, { code: "EPERM" });
    assert.equal(fs.readFileSync(file, "utf8"), "old");
    assert.deepEqual(fs.readdirSync(dir), ["log.json"]);
  });
}
