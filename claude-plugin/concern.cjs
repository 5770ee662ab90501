// Spares most events the cost of loading the module. It decides nothing else:
// whatever might matter goes to the core.
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {object} HookEvent
 * @property {string} cwd
 * @property {string} [agent_type]
 * @property {{ command?: string, file_path?: string, notebook_path?: string }} [tool_input]
 */

const OUR_NAMES = /pocket|pi-extension|execution-plan|log\.|lifecycle/i;

/** @param {HookEvent} event */
function mayConcernUs({ cwd, agent_type, tool_input: input = {} }) {
  const typed = input.file_path ?? input.notebook_path;
  const file = typed === undefined ? undefined : path.resolve(cwd, typed);
  const target = file && fs.existsSync(file) ? fs.realpathSync(file) : file;
  const subject = input.command ?? file;
  if (OUR_NAMES.test([cwd, agent_type, subject, target].join("\n"))) return true;
  return [cwd, ...(file ? [path.dirname(file)] : [])]
    .flatMap(upwardsFrom)
    .some((dir) => teaches(dir) || (subject === undefined && fs.existsSync(path.join(dir, "docs/pocket"))));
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
    try {
      return /pocket\s+education/i.test(fs.readFileSync(path.join(dir, name), "utf8"));
    } catch {
      return false;
    }
  });
}

module.exports = { mayConcernUs };
