// What a run is doing, as plain data that Pi can store and send to a client.

export interface Row {
  subject: string;
  state: "running" | "finished" | "halted";
  /** The steps taken so far, such as "implement" or "audit failed". */
  trail: string[];
  activity: string;
  tokens: number;
}

export interface Progress {
  title: string;
  rows: Row[];
}

export function newRow(subject: string): Row {
  return { subject, state: "running", trail: [], activity: "", tokens: 0 };
}

export function tokensOf(rows: Row[]): string {
  const count = rows.reduce((sum, row) => sum + row.tokens, 0);
  return `${new Intl.NumberFormat("en", { notation: "compact" }).format(count).replace("K", "k")} tokens`;
}

/** An assignment's callbacks, which keep a row up to date. */
export function watch(row: Row, changed: () => void) {
  return {
    onActivity(activity: string) {
      row.activity = activity;
      changed();
    },
    onTokens(count: number) {
      row.tokens += count;
      changed();
    },
  };
}
