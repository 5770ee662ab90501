// The embedding program may exit in the middle of a call. One listener serves
// all calls, because Node warns on stderr about more than ten.

/** @type {Set<() => void>} */
const cleanups = new Set();

process.on("exit", () => {
  for (const cleanup of [...cleanups].reverse()) cleanup();
});

/**
 * @param {() => void} cleanup
 * @returns {() => void} Cancels it.
 */
export function atExit(cleanup) {
  cleanups.add(cleanup);
  return () => cleanups.delete(cleanup);
}
