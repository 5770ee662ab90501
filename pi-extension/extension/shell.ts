// Tests and set-up run in the shell that Pi gives its own `bash` tool. The core reads that from the
// environment, which also reaches a `pocketto` that the model starts from that tool.
import { type ExtensionAPI, SettingsManager } from "@earendil-works/pi-coding-agent";

export function shareShellSettings(pi: ExtensionAPI) {
  const replaced = new Map<string, string | undefined>();

  function share(name: string, value: string | undefined) {
    if (!value) return;
    if (!replaced.has(name)) replaced.set(name, process.env[name]);
    process.env[name] = value;
  }

  pi.on("session_start", () => {
    const settings = SettingsManager.inMemory(pi.getSettings());
    share("POCKETTO_SHELL", settings.getShellPath());
    share("POCKETTO_SHELL_PREFIX", settings.getShellCommandPrefix());
  });
  // The next session may have other settings.
  pi.on("session_shutdown", () => {
    for (const [name, value] of replaced) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  });
}
