import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { createWorld, PI, PLAN, ROOT } from "./real-pi.js";
import { bash, call, cleanReview, implement, pocketto } from "./scripted-model.js";

const { name, files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** A world whose PATH has no Go, and a copy of the package with no node_modules. */
async function setUp(t) {
  const world = await createWorld(t, () => [pocketto("status"), bash(`echo > ${PLAN}/log.json`)], { tasks: 1 });
  const bin = join(world.base, "bin");
  mkdirSync(bin);
  for (const program of ["node", "npm", "git", "sh", "bash"]) {
    symlinkSync(world.run("sh", ["-c", `command -v ${program}`]).trim(), join(bin, program));
  }
  Object.assign(world.env, { PATH: bin, npm_config_offline: "true", npm_config_update_notifier: "false" });
  const source = join(world.base, "source");
  const parts = files.filter((part) => !part.startsWith("!")).map((part) => part.replace("*.wasm", ""));
  for (const part of ["package.json", "package-lock.json", ".npmrc", ...parts]) {
    if (existsSync(join(ROOT, part))) cpSync(join(ROOT, part), join(source, part), { recursive: true });
  }
  return { world, source };
}

async function assertWorks(world) {
  const { results, stderr } = await world.headless("Go", { load: [] });
  assert.match(results[0].text, /word-tally +executing/);
  assert.match(results[1].text, /written only by Pocketto/);
  assert.equal(stderr, "");
}

async function install(world, source) {
  // Not the synchronous kind: this process may be serving the repository.
  const pi = spawn(process.execPath, [PI, "install", source], {
    cwd: world.dir,
    env: world.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [stderr, [status]] = await Promise.all([pi.stderr.toArray(), once(pi, "exit")]);
  assert.equal(status, 0, stderr.join(""));
}

test("pi install takes a local folder", async (t) => {
  const { world, source } = await setUp(t);
  await install(world, source);
  await assertWorks(world);
});

test("pi install takes a packed tarball", async (t) => {
  const { world, source } = await setUp(t);
  const tarball = world.run("npm", ["pack", "--silent"], source).trim();
  await install(world, `npm:${name}@file:${join(source, tarball)}`);
  await assertWorks(world);
});

test("pi install takes a git URL", async (t) => {
  const { world, source } = await setUp(t);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Release"]]) world.run("git", args, source);
  world.run("git", ["clone", "--bare", source, join(world.base, "served/owner/pocketto")]);
  const daemon = [
    "daemon",
    "--inetd",
    "--export-all",
    "--log-destination=none",
    `--base-path=${join(world.base, "served")}`,
  ];
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    spawn("git", daemon, { env: world.env, stdio: [socket, socket, "ignore"] }).on("exit", () => socket.destroy());
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  await install(world, `git:git://127.0.0.1:${server.address().port}/owner/pocketto`);
  await assertWorks(world);
});

test("under Bun, Pi develops a phase through the Node host", async (t) => {
  const turns = { main: [call("pocketto_develop", {})], reviewer: [cleanReview] };
  const world = await createWorld(t, (conversation) => turns[conversation.role] ?? implement(conversation), {
    tasks: 1,
  });
  world.env.DO_NOT_TRACK = "1";
  const { results } = await world.headless("Go", { runtime: join(ROOT, "conformance/tools/node_modules/.bin/bun") });
  assert.deepEqual(world.statuses(), { phase: "REVIEW", T1: "DONE" }, results[0].text);
});
