// A reviewer has no shell. The guard lets through only the git commands that read.
import { defineTool, type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { toolResult } from "./result.ts";

export function gitTool(pi: ExtensionAPI, dir: string) {
  return defineTool({
    name: "git",
    label: "git",
    description: "Runs a git command that only reads, such as diff, show, log or grep.",
    parameters: Type.Object({ args: Type.Array(Type.String(), { description: "The words after `git`, unquoted" }) }),
    async execute(_id, { args }, signal) {
      const { code, stdout, stderr } = await pi.exec("git", ["--no-optional-locks", ...args], { cwd: dir, signal });
      const { content, truncated } = truncateHead(stdout + stderr);
      const text = truncated ? `${content}\n[Cut short. Use --stat, then ask for one path at a time.]` : content;
      return toolResult({ failed: code !== 0, text: text || "(no output)" }, undefined);
    },
  });
}
