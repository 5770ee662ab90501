import { defineTool, truncateHead } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { type Consent, forModel } from "../consent.ts";
import { component, drawOutput, drawTitle } from "../draw.ts";
import { textOf, toolResult } from "./result.ts";

export function commandTool(consent: Consent) {
  return defineTool({
    name: "pocketto",
    label: "Pocketto",
    description:
      'Runs any `pocketto …` command; use it in place of the shell. ["next"] says what to do now, and ["--help"] lists ' +
      "the commands. For a decision that is the user's, such as approve or close, just call it: they get a dialog.",
    parameters: Type.Object({
      args: Type.Array(Type.String(), { description: "The words after `pocketto`, unquoted" }),
      input: Type.Optional(Type.String({ description: "Standard input" })),
    }),
    // A command must see the edits that come before it, and a file must not change under its approval.
    executionMode: "sequential",
    async execute(_id, { args, input }, signal, onUpdate, ctx) {
      const onProgress = (text: string) => onUpdate?.(toolResult({ failed: false, text }, undefined));
      const output = await consent.run(ctx, { args, input, dir: ctx.cwd, signal, onProgress });
      return toolResult({ failed: output.failed, text: fitted(forModel(output)) }, undefined);
    },
    renderCall: ({ args }, theme) => component((width) => drawTitle("pocketto", [args].flat().join(" "), theme, width)),
    renderResult: (result, { expanded }, theme) =>
      component((width) => drawOutput(textOf(result), expanded, theme, width)),
  });
}

function fitted(text: string): string {
  const { content, truncated, outputLines, totalLines } = truncateHead(text);
  if (!truncated) return text;
  return `${content}\n[Too long: ${outputLines} of ${totalLines} lines shown. Name one plan or task, or leave out --json.]`;
}
