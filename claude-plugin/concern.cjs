// Spares most events the cost of loading the module. It decides nothing else:
// whatever might matter goes to the core.
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {object} HookEvent
 * @property {string} cwd
 * @property {string} [tool_name]
 * @property {string} [agent_type]
 * @property {{ command?: string, path?: string, file_path?: string, notebook_path?: string }} [tool_input]
 */

/** @param {HookEvent} event */
function mayConcernUs({ cwd, tool_name, agent_type, tool_input: input = {} }) {
  if (agent_type?.startsWith("pocketto:") || tool_name === "apply_patch") return true;
  const file = input.file_path ?? input.notebook_path ?? input.path;
  if (file !== undefined) return mayBeGuarded(file);
  if (input.command !== undefined) return mayChangeFiles(input.command);
  return upwardsFrom(cwd).some((dir) => teaches(dir) || fs.existsSync(path.join(dir, "docs/pocket")));
}

/**
 * A pattern or a variable can reach any file, so a command is known by what it runs and never by its paths.
 * @param {string} command
 */
function mayChangeFiles(command) {
  // The guard's own tables generate this file.
  const cues = new RegExp(require("./cues.json").pattern, "is");
  const unquoted = command.replace(/["']/g, "");
  return cues.test(unquoted) || cues.test(unquoted.replace(/\\\n?/g, ""));
}

/** @param {string} file */
function mayBeGuarded(file) {
  if (!path.isAbsolute(file)) return true;
  const dirs = upwardsFrom(path.resolve(file));
  const existing = dirs.find((dir) => fs.existsSync(dir)) ?? file;
  const names = [file, fs.realpathSync(existing)].join("\n");
  const ours = /\.pocket|[\\/]pocket(to)?([\\/]|$)|execution-plan|log\.json|lifecycle|(agents|claude)\.md/im;
  return ours.test(names) || dirs.some(teaches);
}

/**
 * @param {string} dir
 * @returns {string[]}
 */
function upwardsFrom(dir) {
  return path.dirname(dir) === dir ? [dir] : [dir, ...upwardsFrom(path.dirname(dir))];
}

/** @param {string} dir */
function teaches(dir) {
  return ["AGENTS.md", "CLAUDE.md"].some((name) => {
    const file = path.join(dir, name);
    try {
      // UTF-16 pads its letters with zeros.
      return /pocket\s+education/i.test(fs.readFileSync(file, "utf8").replaceAll("\0", ""));
    } catch {
      return fs.existsSync(file);
    }
  });
}

module.exports = { mayConcernUs };
