// How Pi takes each kind of step. A kind that the core gains does not compile until it is here.
import type { StepKind } from "./core-types.ts";

type Handling =
  /** A subagent or the tests, which may run beside other tasks. */
  | "long"
  /** A command that is awaited. */
  | "quick"
  /** A decision that a run asks for itself. */
  | "asked by a run"
  /** A decision that stands between a user who says "run" and more work. */
  | "asked by /pocket run"
  /** A run ends, and shows it. */
  | "left to the user";

export const HANDLING: Record<StepKind, Handling> = {
  implement: "long",
  fix: "long",
  resolve: "long",
  audit: "long",
  "phase-pass": "long",
  verify: "long",
  structure: "quick",
  open: "quick",
  merge: "quick",
  done: "quick",
  clean: "quick",
  correction: "quick",
  "skip-pass": "quick",
  review: "quick",
  commit: "quick",
  drain: "quick",
  relink: "quick",
  restore: "quick",
  start: "asked by a run",
  approve: "asked by /pocket run",
  checkpoint: "asked by /pocket run",
  unblock: "asked by /pocket run",
  learn: "left to the user",
  manual: "left to the user",
  close: "left to the user",
  attention: "left to the user",
};
