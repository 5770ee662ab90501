// What /pocket offers as it is typed.
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { findArtifacts } from "./project.ts";
import type { Status } from "./status.ts";

export const VERBS: Record<string, string> = {
  status: "Show every plan, or one task by task",
  next: "Say what can be done now",
  graph: "Print the plan as Mermaid",
  run: "Develop the open phase",
  stop: "Interrupt the run",
  approve: "Approve a spec or a plan",
  close: "Close the phase in review",
  check: "Lint the plans and audit their records",
};

export async function complete(prefix: string, dir: string, status: Status): Promise<AutocompleteItem[] | null> {
  const [, verb, typed] = /^(\S+)\s+(.*)$/.exec(prefix) ?? [];
  let items: AutocompleteItem[];
  if (verb === undefined) {
    const verbs = Object.entries(VERBS).filter(([name]) => name.startsWith(prefix) && name !== prefix);
    items = verbs.map(([name, description]) => ({ value: name, label: name, description }));
  } else {
    const paths = verb === "approve" ? documents(dir) : (await status.plans(dir)).map(({ planDir }) => planDir);
    items = paths
      .filter((path) => Object.hasOwn(VERBS, verb) && verb !== "stop" && path.includes(typed) && path !== typed)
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
