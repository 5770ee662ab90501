// A Pi extension that loads ours and times its tool inside the real Pi. `/bench` reads one call
// from each line of descriptor 3, and answers on descriptor 4 with times in nanoseconds.
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { ExtensionAPI, ExtensionToolContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import pocketto from "../../../pi-extension/extension/pocketto.ts";
import { textOf } from "../../../pi-extension/extension/tools/result.ts";

const REQUESTS = 3;
const REPLIES = 4;

export default function bench(pi: ExtensionAPI) {
  const tools = new Map<string, ToolDefinition>();
  pocketto({ ...pi, registerTool: (tool) => void tools.set(tool.name, tool as unknown as ToolDefinition) });

  pi.registerCommand("bench", {
    async handler(_typed, ctx) {
      const tool = tools.get("pocketto") as ToolDefinition;
      for await (const line of createInterface({ input: new Socket({ fd: REQUESTS, writable: false }) })) {
        const { dir, args } = JSON.parse(line);
        const context: ExtensionToolContext = Object.create(ctx, { cwd: { value: dir } });
        const [start, used] = [process.hrtime.bigint(), process.cpuUsage()];
        const result = await tool.execute("bench", { args }, undefined, undefined, context);
        const elapsed = Number(process.hrtime.bigint() - start);
        const { user, system } = process.cpuUsage(used);
        const measured = { elapsed, cpu: 1000 * (user + system), resident: process.memoryUsage.rss() };
        writeSync(REPLIES, `${JSON.stringify({ failed: result.isError, output: textOf(result), ...measured })}\n`);
      }
    },
  });
}
