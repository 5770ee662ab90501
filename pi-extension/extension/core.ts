// The way to the core: every call is an agent's, on a warm instance off the main thread.
import { Host } from "../host/host.js";
import type { CliEnvelope, CliFailure, CliWarned, DecisionAsked, Results } from "./core-types.ts";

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
  /** Why the user's consent is missing, if that is what failed. */
  withheld?: "declined" | "nobody to ask";
}

/** The data of a command's envelope. */
export type Data<Command extends keyof Results> = Results[Command] & CliWarned;

/** Whether an error is a command's refusal with that code. */
export function isRefusal(error: unknown, code: string): boolean {
  // Pi evaluates a file once for each import of it, so an error class of ours would have no one identity.
  return error instanceof Error && (error.cause as CliFailure | undefined)?.code === code;
}

export class Core {
  #host = new Host(new URL("../../wasm/pocketto.wasm", import.meta.url));

  /** What the command line would print, and the question if it is the user's decision. */
  async text(call: Call): Promise<Output & { asked?: DecisionAsked }> {
    const { status, stdout, stderr } = await this.#call(call);
    const failed = status !== 0;
    const failure = failed ? failureIn(String(stdout)) : undefined;
    const { decision: id, question, grant } = failure?.details ?? {};
    if (failure && id && question && grant) return { failed, text: failure.message, asked: { id, question, grant } };
    return { failed, text: `${stdout}${stderr}`.trimEnd() };
  }

  /** The envelope's data. Rejects with the refusal when there is none. */
  async data<Command extends keyof Results>(call: Call): Promise<Data<Command>> {
    const { stdout } = await this.#call({ ...call, args: ["--json", ...call.args] });
    const { data, error }: CliEnvelope = JSON.parse(String(stdout));
    if (error) throw new Error(error.message, { cause: error });
    return data as Data<Command>;
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  #call({ onProgress, ...call }: Call) {
    return this.#host.call({ ...call, caller: "agent", onProgress: (text) => onProgress?.(String(text).trimEnd()) });
  }
}

/** A question comes as an envelope even when the rest is text. */
function failureIn(stdout: string): CliFailure | undefined {
  try {
    const envelope: CliEnvelope = JSON.parse(stdout);
    return envelope.error ?? undefined;
  } catch {
    return undefined;
  }
}
