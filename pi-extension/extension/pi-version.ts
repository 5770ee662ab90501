import { VERSION } from "@earendil-works/pi-coding-agent";

// The first Pi with `appendUsage`, which subagents call. `doctor` names the same one.
const OLDEST = "1.8.0";

/** Refuses a Pi that would fail once a subagent is at work. */
export function requireRecentPi() {
  if (VERSION.localeCompare(OLDEST, "en", { numeric: true }) < 0) {
    throw new Error(`Pocketto needs Pi ${OLDEST} or later, and this is ${VERSION}. Update Pi, and start it again.`);
  }
}
