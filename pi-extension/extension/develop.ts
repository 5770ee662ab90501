// The one run of a phase that a session may have, whether the model or the user started it.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Output } from "./core.ts";
import { ABANDONED, type Order, PhaseRun, type Services } from "./phase-run.ts";
import { requireRecentPi } from "./pi-version.ts";
import type { Progress } from "./progress.ts";

export interface Developed extends Output {
  progress: Progress;
  account: string;
}

export class Developer {
  #services: Services;
  #current: { controller: AbortController; run: PhaseRun; result: Promise<Output> } | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  get running(): boolean {
    return this.#current !== undefined;
  }

  async develop(ctx: ExtensionContext, order: Omit<Order, "signal">, signal?: AbortSignal): Promise<Developed> {
    requireRecentPi();
    if (this.#current) throw new Error("A phase is already being developed. Wait for it, or use /pocket stop.");
    const controller = new AbortController();
    const either = AbortSignal.any(signal ? [controller.signal, signal] : [controller.signal]);
    const run = new PhaseRun(this.#services, ctx, { ...order, signal: either });
    this.#current = { controller, run, result: run.run() };
    try {
      return { ...(await this.#current.result), progress: run.progress, account: run.account };
    } finally {
      this.#current = undefined;
    }
  }

  /** Interrupts the run, if there is one, and waits for it. */
  async stop(reason?: string): Promise<void> {
    this.#current?.controller.abort(reason);
    await this.#current?.result;
  }

  /** A run looks at its plan only between steps, and a subagent's step can be long. */
  async stopIfAbandoned(): Promise<void> {
    if (await this.#current?.run.abandoned()) await this.stop(ABANDONED);
  }
}
