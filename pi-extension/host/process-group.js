// Ending a program together with whatever it started.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const GRACE_MS = 1000;
const POLL_MS = 10;

/** @typedef {import("node:child_process").ChildProcess} ChildProcess */

/**
 * Asks the group to stop, and kills what is left after the grace period.
 * @param {ChildProcess} child
 * @param {boolean} leader Whether the child has a group of its own.
 */
export async function endGroup(child, leader) {
  const deadline = performance.now() + GRACE_MS;
  for (let left = signalGroup(child, leader, "SIGTERM"); left; left = signalGroup(child, leader, 0)) {
    if (performance.now() >= deadline) {
      signalGroup(child, leader, "SIGKILL");
      return;
    }
    await sleep(POLL_MS);
  }
}

/**
 * @param {ChildProcess} child
 * @param {boolean} leader
 * @param {NodeJS.Signals | 0} signal
 * @returns {boolean} Whether anything may still be running.
 */
export function signalGroup(child, leader, signal) {
  if (child.pid === undefined) return false;
  const running = child.exitCode === null && child.signalCode === null;
  if (process.platform === "win32") {
    const taskkill = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    if (running) spawnSync(taskkill, ["/T", "/F", "/PID", String(child.pid)], { stdio: "ignore", windowsHide: true });
    return false;
  }
  try {
    return leader ? process.kill(-child.pid, signal) : running && process.kill(child.pid, signal);
  } catch {
    return false;
  }
}
