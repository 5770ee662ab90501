// Pocketto inside Pi. The extension carries requests, asks the user and runs
// subagents; every rule of the pipeline is the core's.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Consent } from "./consent.ts";
import { Core } from "./core.ts";
import { Developer } from "./develop.ts";
import { Guard } from "./guard.ts";
import { shareShellSettings } from "./shell.ts";
import { registerSlashCommand } from "./slash-command.ts";
import { Status } from "./status.ts";
import { Subagents } from "./subagent.ts";
import { commandTool } from "./tools/command.ts";
import { developTool } from "./tools/develop.ts";
import { reviewTool } from "./tools/review.ts";

export default function pocketto(pi: ExtensionAPI) {
  const core = new Core();
  const status = new Status(core);
  const consent = new Consent(pi, core);
  const guard = new Guard(core, consent);
  const subagents = new Subagents(pi, guard);
  const developer = new Developer({ core, consent, guard, subagents, status });

  pi.registerTool(commandTool(consent));
  pi.registerTool(developTool(developer));
  pi.registerTool(reviewTool(subagents));
  registerSlashCommand(pi, { core, consent, developer, status });
  shareShellSettings(pi);
  status.attach(pi);
  pi.on("tool_call", (call, ctx) => guard.agent(call, ctx));
  pi.on("tool_execution_end", () => developer.stopIfAbandoned());
  pi.on("session_shutdown", async () => {
    await developer.stop();
    await core.close();
  });
}
