// What can be known of a project without loading the module.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The nearest docs/pocket at or above a folder, within its repository. */
export function findArtifacts(dir: string): string | undefined {
  const artifacts = join(dir, "docs", "pocket");
  if (existsSync(artifacts)) return artifacts;
  return existsSync(join(dir, ".git")) || dirname(dir) === dir ? undefined : findArtifacts(dirname(dir));
}
