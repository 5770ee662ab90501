import { defineTool } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { component, drawRun, drawTitle, oneLine, type RunView } from "../draw.ts";
import { newRow, watch } from "../progress.ts";
import type { Subagents } from "../subagent.ts";
import { toolResult, viewOf } from "./result.ts";

const PREVIEW_LENGTH = 50;

export function reviewTool(subagents: Subagents) {
  return defineTool({
    name: "pocketto_review",
    label: "Pocketto review",
    description:
      "Asks a fresh read-only subagent, for a spec review, an edge-case hunt or advice, and returns its answer. " +
      "It can read files and git history, and sees nothing of this conversation. Several calls run at once.",
    parameters: Type.Object({
      prompt: Type.String({ description: "What to judge, the paths to read, and the form of the answer" }),
    }),
    async execute(_id, { prompt }, signal, onUpdate, ctx) {
      const row = { ...newRow("reviewer"), trail: ["read-only"] };
      const view = (text: string): RunView => ({ progress: { title: "", rows: [{ ...row }] }, text });
      const show = () => onUpdate?.({ content: [], details: view("") });
      show();
      const assignment = { role: "reviewer", dir: ctx.cwd, signal, ...watch(row, show) } as const;
      const text = await subagents.converse(ctx, assignment, (ask) => ask(prompt));
      row.state = "finished";
      return toolResult({ failed: false, text }, view(text));
    },
    renderCall({ prompt = "" }, theme) {
      const preview = oneLine(prompt.slice(0, PREVIEW_LENGTH)) + (prompt.length > PREVIEW_LENGTH ? "…" : "");
      return component((width) => drawTitle("pocketto_review", preview, theme, width));
    },
    renderResult: (result, { expanded }, theme) =>
      component((width) => drawRun(viewOf(result), expanded, theme, width)),
  });
}
