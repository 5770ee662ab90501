// A Pi extension that loads ours and times its tool inside the real Pi. `/bench <plan file>`
// writes the measurements to measured.json, with times in nanoseconds.
import { writeFileSync } from "node:fs";
import type { ExtensionAPI, ExtensionToolContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import pocketto from "../../../pi-extension/extension/index.ts";

const CALLS = 10_000;

export default function bench(pi: ExtensionAPI) {
  const tools = new Map<string, ToolDefinition>();
  pocketto({ ...pi, registerTool: (tool) => void tools.set(tool.name, tool as unknown as ToolDefinition) });
  pi.registerCommand("bench", {
    async handler(plan, ctx) {
      const input = { args: ["structure", plan, "--dry-run"] };
      const context = ctx as unknown as ExtensionToolContext;
      const calls = [];
      while (calls.length < CALLS) {
        const [start, used] = [process.hrtime.bigint(), process.cpuUsage()];
        const result = await tools.get("pocketto")?.execute("bench", input, undefined, undefined, context);
        const elapsed = Number(process.hrtime.bigint() - start);
        const { user, system } = process.cpuUsage(used);
        if (result?.isError !== false) throw new Error(`the call failed: ${JSON.stringify(result)}`);
        calls.push({ elapsed, cpu: 1000 * (user + system), resident: process.memoryUsage.rss() });
      }
      writeFileSync("measured.json", JSON.stringify(calls));
    },
  });
}
