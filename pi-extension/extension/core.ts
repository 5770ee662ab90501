// The way to the core: every call is an agent's, on a warm instance off the main thread.
import { Host } from "../host/host.js";

export interface Call {
  args: string[];
  dir: string;
  input?: string;
  grants?: string[];
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

export interface Output {
  failed: boolean;
  text: string;
}

/** The details of a command's refusal, if the error is one with that code. */
export function refusal(error: unknown, code: string): Record<string, string> | undefined {
  // Pi evaluates a file once for each import of it, so an error class of ours would have no one identity.
  const cause =
    error instanceof Error ? (error.cause as { code?: string; details?: Record<string, string> }) : undefined;
  return cause?.code === code ? cause.details : undefined;
}

export class Core {
  #host = new Host(new URL("../../wasm/pocketto.wasm", import.meta.url));

  /** What the command line would print. */
  async text(call: Call): Promise<Output> {
    const { status, stdout, stderr } = await this.#call(call);
    return { failed: status !== 0, text: `${stdout}${stderr}`.trimEnd() };
  }

  /** The envelope's data. Rejects with the refusal when there is none. */
  async data<Data>(call: Call): Promise<Data> {
    const { stdout } = await this.#call({ ...call, args: ["--json", ...call.args] });
    const envelope = JSON.parse(String(stdout));
    if (!envelope.ok) throw new Error(envelope.error.message, { cause: envelope.error });
    return envelope.data;
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  #call({ onProgress, ...call }: Call) {
    return this.#host.call({ ...call, caller: "agent", onProgress: (text) => onProgress?.(String(text).trimEnd()) });
  }
}

/** The data of `next`. */
export interface Outlook {
  planDir: string | null;
  state: string;
  phase: number | null;
  group: string[];
  steps: Step[];
}

export interface Step {
  kind: string;
  subject: string | null;
  summary: string;
  args: string[] | null;
  role?: string;
  then?: { args: string[] };
  decision?: Decision;
}

export interface Decision {
  id: string;
  question: string;
}
