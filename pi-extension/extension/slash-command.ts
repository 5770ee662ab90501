// /pocket: the pipeline at the user's hand, with no model turn.
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, Box, matchesKey } from "@earendil-works/pi-tui";
import { messageOf } from "../host/errors.js";
import type { Consent } from "./consent.ts";
import type { Core, Outlook, Output } from "./core.ts";
import type { Developer } from "./develop.ts";
import { component, drawRun, drawTitle, type RunView } from "./draw.ts";
import type { Progress } from "./progress.ts";
import { findArtifacts } from "./project.ts";
import type { Status } from "./status.ts";

const KEY = "pocketto";

const VERBS: Record<string, string> = {
  status: "Show every plan, or one task by task",
  next: "Say what can be done now",
  graph: "Print the plan as Mermaid",
  run: "Develop the open phase",
  stop: "Interrupt the run",
  approve: "Approve a spec or a plan",
  close: "Close the phase in review",
  check: "Lint the plans and audit their records",
};

interface Parts {
  core: Core;
  consent: Consent;
  developer: Developer;
  status: Status;
}

type Result = Output & RunView & { account?: string };

export function registerSlashCommand(pi: ExtensionAPI, parts: Parts) {
  let dir = process.cwd();
  let open = true;
  pi.on("session_start", (_event, ctx) => {
    dir = ctx.cwd;
  });
  pi.on("session_shutdown", () => {
    open = false;
  });
  pi.registerEntryRenderer<Result & { typed: string }>(KEY, ({ data }, { expanded }, theme) => {
    if (!data) return undefined;
    const box = new Box(1, 1, (text) => theme.bg(data.failed ? "toolErrorBg" : "toolSuccessBg", text));
    box.addChild(component((width) => drawTitle("/pocket", data.typed, theme, width)));
    box.addChild(component((width) => drawRun(data, expanded || !data.failed, theme, width)));
    return box;
  });
  pi.registerCommand("pocket", {
    description: `Pocketto: ${Object.keys(VERBS).join(", ")}`,
    getArgumentCompletions: (prefix) => complete(prefix, dir, parts.status),
    async handler(typed, ctx) {
      const result = await perform(typed, ctx, parts).catch(
        (error): Result => ({ failed: true, text: messageOf(error) }),
      );
      if (!open || !result) return;
      const text = (result.account ?? "") + result.text;
      if (ctx.mode === "tui") pi.appendEntry(KEY, { ...result, typed });
      else if (ctx.hasUI) ctx.ui.notify(text, result.failed ? "error" : "info");
      else console.error(text);
      await parts.status.refresh(ctx);
    },
  });
}

async function perform(typed: string, ctx: ExtensionContext, parts: Parts): Promise<Result | undefined> {
  // All that comes before the flags is one path, which may hold spaces.
  const [, word, rest, flags = ""] = /^\s*(\S*)(.*?)(\s--.*)?$/s.exec(typed) ?? [];
  const verb = word || "status";
  const path = rest.trim().replace(/^@?(["']?)(.*)\1$/, "$2");
  if (!Object.hasOwn(VERBS, verb)) throw new Error(`Use one of: ${Object.keys(VERBS).join(", ")}.`);
  if (verb === "stop") {
    if (!parts.developer.running) throw new Error("No phase is being developed.");
    await parts.developer.stop();
    return undefined;
  }
  if (verb === "run") return run(path, flags.trim(), ctx, parts.developer);
  const operands = path ? [path] : await implied(verb, ctx.cwd, parts.core);
  return parts.consent.run(ctx, { args: [verb, ...operands, ...(flags.match(/\S+/g) ?? [])], dir: ctx.cwd });
}

/** What a verb is about when the user names nothing. */
async function implied(verb: string, dir: string, core: Core): Promise<string[]> {
  if (!["graph", "close", "approve"].includes(verb)) return [];
  const { planDir, steps } = await core.data<Outlook>({ args: ["next"], dir });
  const operand = verb === "approve" ? steps.find(({ kind }) => kind === verb)?.args?.[1] : planDir;
  if (!operand) throw new Error(`There is no plan to ${verb}. Name a path, or see /pocket next.`);
  return [operand];
}

async function run(plan: string, flags: string, ctx: ExtensionContext, developer: Developer) {
  const limit = /^--limit[ =]([1-9]\d*)$/.exec(flags)?.[1];
  if (flags && !limit) throw new Error("Use: /pocket run [<plan_dir>] [--limit <n>]");
  if (developer.running || !ctx.isIdle()) throw new Error("An agent is at work. Wait for it, or interrupt it.");
  const { ui, mode } = ctx;
  const onProgress = (progress: Progress) => {
    const view = { progress, text: "" };
    if (mode !== "tui") {
      return ui.setWidget(
        KEY,
        progress.rows.map((row) => `${row.subject}: ${row.trail.at(-1)}, ${row.tokens} tokens`),
      );
    }
    ui.setWidget(KEY, (_tui, theme) =>
      component((width) =>
        [...drawRun(view, true, theme, width - 2), theme.fg("dim", "Esc stops")].map((line) => ` ${line}`),
      ),
    );
  };
  const stopListening = ui.onTerminalInput((key) => {
    if (matchesKey(key, "escape")) void developer.stop();
    return undefined;
  });
  try {
    return await developer.develop(ctx, { plan, limit: limit ? Number(limit) : undefined, onProgress });
  } finally {
    stopListening();
    ui.setWidget(KEY, undefined);
  }
}

async function complete(prefix: string, dir: string, status: Status): Promise<AutocompleteItem[] | null> {
  const [, verb, typed] = /^(\S+)\s+(.*)$/.exec(prefix) ?? [];
  let items: AutocompleteItem[];
  if (verb === undefined) {
    const verbs = Object.entries(VERBS).filter(([name]) => name.startsWith(prefix) && name !== prefix);
    items = verbs.map(([name, description]) => ({ value: name, label: name, description }));
  } else {
    const paths = verb === "approve" ? documents(dir) : (await status.plans(dir)).map(({ planDir }) => planDir);
    items = paths
      .filter((path) => verb !== "stop" && path.includes(typed) && path !== typed)
      .map((path) => ({ value: `${verb} ${path}`, label: path.replace(/^.*docs\/pocket\//, "") }));
  }
  return items.length > 0 ? items : null;
}

/** The Markdown files of the spec and plan folders, newest first. */
function documents(dir: string): string[] {
  const artifacts = findArtifacts(dir);
  if (!artifacts) return [];
  return readdirSync(artifacts, { recursive: true, encoding: "utf8" })
    .filter((file) => /^(spec|plans)[/\\][^/\\]+[/\\](?!closeout)[^/\\]+\.md$/.test(file))
    .map((file) => relative(dir, join(artifacts, file)).replaceAll("\\", "/"))
    .sort()
    .reverse();
}
