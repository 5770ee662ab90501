import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { createWorld, PLAN, ROOT, startModel } from "./claude-world.js";

const read = (...parts) => fs.readFileSync(join(...parts), "utf8");

test("claude validates and installs the plugin, whose hooks and agents then work", async (t) => {
  const { base, dir, plugin, env, cli, claude } = createWorld(t);
  for (const manifest of ["plugin.json", "marketplace.json"]) {
    assert.match(await claude(["plugin", "validate", "--strict", join(plugin, ".claude-plugin", manifest)]), /passed/);
  }
  await claude(["plugin", "marketplace", "add", plugin]);
  fs.cpSync(join(ROOT, "package-lock.json"), join(plugin, "package-lock.json"));
  fs.writeFileSync(join(base, "npm"), '#!/bin/sh\n: > "$0-was-run"\n', { mode: 0o755 });
  await claude(["plugin", "install", "pocketto@pocketto-wasi"], { PATH: base + delimiter + env.PATH });
  assert.ok(!fs.existsSync(join(base, "npm-was-run")), "the development dependencies are not installed");
  const { version } = JSON.parse(read(ROOT, "package.json"));
  assert.equal(JSON.parse(read(plugin, ".claude-plugin/plugin.json")).version, version);
  assert.ok(cli("doctor", "--strict").includes(`Claude Code has Pocketto ${version}`));

  const log = read(dir, PLAN, "log.json");
  const agent = (role, prompt) => [
    "Agent",
    { subagent_type: `pocketto:${role}`, description: "Work", prompt, run_in_background: false },
  ];
  const model = await startModel(t, {
    MAIN: [
      ["Bash", { command: "pocketto next" }],
      ["Bash", { command: `echo x > ${PLAN}/log.json` }],
      ["Bash", { command: `pocketto abandon ${PLAN} --reason bored` }],
      agent("implementer", "Implement T1."),
      agent("implementer", `WRITER. Run this and do what it prints: \`pocketto packet ${PLAN} T1\``),
      agent("auditor", "READER"),
      ["Skill", { skill: "pocketto:pocket-development" }],
    ],
    WRITER: [
      ["Bash", { command: `pocketto packet ${PLAN} T1` }],
      ["Bash", { command: `pocketto review record ${PLAN} T1 --no-findings` }],
    ],
    READER: [
      ["Bash", { command: "git log --oneline" }],
      ["Bash", { command: "touch changed" }],
      ["Bash", { command: "ls docs && grep -rl 'Fold letter case' docs | sort | head -n 5" }],
    ],
  });
  await claude(["-p", "MAIN", "--allowedTools", "Bash,Agent,Skill", "--permission-mode", "default"], model.env);

  const prompt = JSON.stringify(model.seen.MAIN);
  assert.match(prompt, /word-tally: executing/, "the session hook gives the status");
  for (const skill of fs.readdirSync(join(ROOT, "skills"))) assert.ok(prompt.includes(`pocketto:${skill}`), skill);
  assert.match(prompt, /not on PATH: `node \\"\/[^$]*?\/pi-extension\/cli\.js/, "a skill knows where the plugin is");

  const [next, write, abandon, unbriefed] = model.results("MAIN");
  assert.match(next, / {4}pocketto packet \S+ T1/);
  assert.match(write, /written only by Pocketto/);
  assert.match(abandon, /Abandon \S+ Reason: bored/);
  assert.doesNotMatch(abandon, /cannot ask/, "the default mode gets a question");
  assert.match(unbriefed, /without its complete packet/);
  assert.equal(read(dir, PLAN, "log.json"), log);

  const [packet, ownPass] = model.results("WRITER");
  assert.match(packet, /## STOP CONDITIONS/);
  assert.match(ownPass, /An implementer records no review/);
  const [history, change, search] = model.results("READER");
  assert.match(history, /Begin/);
  assert.match(change, /A reviewer changes and runs nothing/);
  assert.match(search, /pocket.*execution-plan\.md/);
  assert.ok(!fs.existsSync(join(dir, "changed")));
  assert.ok(!model.seen.READER.tools.some(({ name }) => /Write|Edit|Agent/.test(name)));
});

test("a packet too long for claude's shell reaches the subagent whole", async (t) => {
  const { dir, plugin, cli, claude } = createWorld(t);
  const source = join(dir, PLAN, "execution-plan.md");
  const rules = Array.from({ length: 3000 }, (_, n) => `Keep to rule ${n}.\n`).join("");
  fs.writeFileSync(source, read(source).replace("## OBJECTIVE\n", `## OBJECTIVE\n${rules}`));
  cli("structure", source, "--amend");
  const prompt = `WRITER. Run this and do what it prints: \`pocketto packet ${PLAN} T1\``;
  const model = await startModel(t, {
    MAIN: [["Agent", { subagent_type: "pocketto:implementer", description: "Work", prompt, run_in_background: false }]],
    WRITER: [],
  });
  await claude(["--plugin-dir", plugin, "-p", "MAIN", "--permission-mode", "default"], model.env);

  const packet = JSON.parse(cli("packet", PLAN, "T1", "--json")).data.prompt.trim();
  assert.ok(packet.length > 50_000);
  assert.ok(JSON.stringify(model.seen.WRITER.messages[0]).includes(JSON.stringify(packet).slice(1, -1)));
});

test("in claude's auto mode a decision is refused, with the command for the user", async (t) => {
  const { dir, plugin, claude } = createWorld(t);
  const log = read(dir, PLAN, "log.json");
  const command = `pocketto abandon ${PLAN} --reason bored`;
  const model = await startModel(t, { MAIN: [["Bash", { command }]] });
  await claude(["--plugin-dir", plugin, "-p", "MAIN", "--permission-mode", "auto"], model.env);

  const [refusal] = model.results("MAIN");
  assert.match(refusal, /cannot ask them: Abandon/);
  assert.ok(refusal.includes(command));
  assert.equal(read(dir, PLAN, "log.json"), log);
});

// Copilot and Codex give a hook's command to a shell, and ignore its `args`.
const [{ command: HOOK }] = JSON.parse(read(ROOT, "claude-plugin/hooks.json")).hooks.PreToolUse[0].hooks;

function hook({ plugin, env }, cwd, tool_name, tool_input) {
  const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name, tool_input });
  const { status, stdout } = spawnSync(HOOK, {
    shell: true,
    input,
    env: { ...env, CLAUDE_PLUGIN_ROOT: plugin },
    encoding: "utf8",
  });
  return status === 0 ? stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision : `exit ${status}`;
}

test("the hook passes on whatever the guard would stop", (t) => {
  const world = createWorld(t);
  const { dir, base } = world;
  fs.symlinkSync(join(dir, PLAN, "log.json"), join(dir, "alias"));
  assert.equal(hook(world, dir, "Write", { file_path: join(dir, "alias") }), "deny");
  assert.equal(hook(world, join(dir, PLAN), "Bash", { command: "rm *" }), "deny");
  assert.equal(hook(world, dir, "Bash", { command: "rm docs/*/plans/*/*.json" }), "deny");
  assert.equal(hook(world, dir, "Bash", { command: `echo ${"$(".repeat(100_000)}` }), "deny");
  assert.equal(hook(world, dir, "Bash", { command: `${"a && ".repeat(20_000)}rm -r docs` }), "deny");
  assert.equal(hook(world, dir, "Bash", { command: `echo $((${"1+".repeat(100_000)}1)); rm -r docs` }), "deny");

  world.cli("edu", "init", "--level", "git=guided");
  assert.equal(hook(world, base, "Write", { file_path: join(dir, "lib/new.sh") }), "ask");
  assert.equal(hook(world, dir, "Bash", { command: "echo x > tally.sh" }), "ask");
});

test("calls that cannot concern us need no module, and the others are stopped without one", (t) => {
  const world = createWorld(t);
  fs.rmSync(join(world.plugin, "wasm/pocketto.wasm"));
  assert.equal(hook(world, world.dir, "Bash", { command: "npm test" }), "");
  assert.equal(hook(world, world.dir, "Edit", { file_path: join(world.dir, "lib/a.sh"), new_string: "pocketto" }), "");
  assert.equal(hook(world, world.base, "Agent", { prompt: "Implement T1." }), "");
  assert.equal(hook(world, world.dir, "Agent", { prompt: "Implement T1." }), "exit 2");
});
