// A program's environment, and where its PATH finds it.
import path from "node:path";
import { Refusal } from "./errors.js";
import { fs } from "./fs.js";

const WINDOWS = process.platform === "win32";

/** @param {string} name */
const canonical = (name) => (WINDOWS ? name.toUpperCase() : name);

/** @param {string[]} settings `NAME=value` sets and `NAME` unsets. */
export function environmentWith(settings) {
  const variables = new Map(Object.entries(process.env).map(([name, value]) => [canonical(name), value]));
  for (const setting of settings) {
    const [name, ...value] = setting.split("=");
    if (value.length > 0) variables.set(canonical(name), value.join("="));
    else variables.delete(canonical(name));
  }
  return Object.fromEntries(variables);
}

/**
 * Node's own search follows relative PATH entries and, on Windows, looks in the
 * working directory first, so a checked-out file could stand in for git.
 * @param {string} program
 * @param {NodeJS.ProcessEnv} env
 */
export function locate(program, env) {
  if (program !== path.basename(program)) return program;
  const names = WINDOWS && !path.extname(program) ? [`${program}.com`, `${program}.exe`] : [program];
  const files = (env.PATH ?? "")
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .flatMap((directory) => names.map((name) => path.join(directory, name)))
    .filter((file) => fs.existsSync(file) && fs.statSync(file).isFile());
  if (files.length === 0) throw new Refusal("not-found", `${program} is not on PATH`);
  // Starting a file that is not executable gives the system's own refusal.
  return files.find(isExecutable) ?? files[0];
}

/** @param {string} file */
function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
