import { defineTool } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { forModel } from "../consent.ts";
import type { Developer } from "../develop.ts";
import { component, drawRun, drawTitle, type RunView } from "../draw.ts";
import type { Progress } from "../progress.ts";
import { toolResult, viewOf } from "./result.ts";

const DEVELOP = "pocketto_develop";

export function developTool(developer: Developer) {
  return defineTool({
    name: DEVELOP,
    label: "Pocketto develop",
    description:
      "Develops a plan's open phase with its own subagents: implements each task, runs its tests, has it audited and " +
      "fixed, then reviews the phase. Returns at REVIEW, a checkpoint or a blocker, with what is left. Call again to resume.",
    parameters: Type.Object({
      plan: Type.Optional(Type.String({ description: "The plan's folder; by default the active plan" })),
      limit: Type.Optional(Type.Integer({ minimum: 1, description: "Tasks at once; default 3" })),
      notes: Type.Optional(Type.String({ description: "For the implementers, such as context that one asked for" })),
    }),
    executionMode: "sequential",
    async execute(_id, order, signal, onUpdate, ctx) {
      const onProgress = (progress: Progress) => onUpdate?.({ content: [], details: { progress, text: "" } });
      const result = await developer.develop(ctx, { ...order, onProgress }, signal);
      const { failed, text, progress, account } = result;
      return toolResult<RunView>({ failed, text: account + forModel(result) }, { progress, text });
    },
    renderCall: ({ plan }, theme) => component((width) => drawTitle(DEVELOP, plan ?? "", theme, width)),
    renderResult: (result, { expanded }, theme) =>
      component((width) => drawRun(viewOf(result), expanded, theme, width)),
  });
}
