// What can be known of a project without loading the module.
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

/** A .git folder without these is no repository to git, which looks further up. */
function isTop(dir: string): boolean {
  const entry = join(dir, ".git");
  if (!existsSync(entry)) return false;
  return statSync(entry).isFile() || ["HEAD", "objects", "refs"].every((name) => existsSync(join(entry, name)));
}

/** The nearest docs/pocket at or above a folder, within its repository. */
export function findArtifacts(dir: string): string | undefined {
  const artifacts = join(dir, "docs", "pocket");
  if (existsSync(artifacts)) return artifacts;
  return isTop(dir) || dirname(dir) === dir ? undefined : findArtifacts(dirname(dir));
}
