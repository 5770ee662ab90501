// How results and progress look in the terminal.
import { keyHint, type Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  stripTerminalSequences,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { type Progress, type Row, tokensOf } from "./progress.ts";

const COLLAPSED_LINES = 14;

type Colour = Parameters<Theme["fg"]>[0];

const WORD_COLOURS: Record<string, Colour> = {
  DONE: "success",
  REVIEW_PASS: "success",
  REVIEW: "accent",
  WAITING: "muted",
  BLOCKED: "error",
  FAILED: "error",
  REVIEW_FAIL: "error",
};

const MARKS: Record<Row["state"], [Colour, string]> = {
  running: ["accent", "●"],
  finished: ["success", "✓"],
  halted: ["error", "✗"],
};

/** Text of a model or a file, unable to move the cursor or to pose as another line. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

function printable(text: string): string {
  return stripTerminalSequences(text)
    .replaceAll("\t", "  ")
    .replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, "");
}

export function component(render: (width: number) => string[]): Component {
  return { render, invalidate() {} };
}

export function drawTitle(name: string, rest: string, theme: Theme, width: number): string[] {
  return wrapTextWithAnsi(`${theme.fg("toolTitle", theme.bold(name))} ${theme.fg("accent", oneLine(rest))}`, width);
}

export function drawOutput(text: string, expanded: boolean, theme: Theme, width: number): string[] {
  const lines = text === "" ? [] : printable(text).split("\n");
  const shown = expanded ? lines : lines.slice(0, COLLAPSED_LINES);
  const drawn = shown.flatMap((line) => hang(line, width).map((part) => paint(part, theme)));
  if (shown.length < lines.length) {
    const more = theme.fg("muted", `… ${lines.length - shown.length} more lines, `);
    drawn.push(truncateToWidth(more + keyHint("app.tools.expand", "to expand"), width));
  }
  return drawn;
}

/** Wraps a line under its own indent. */
function hang(line: string, width: number): string[] {
  const indent = Math.min(line.length - line.replace(/^ *(- )?/, "").length, Math.floor(width / 2));
  return wrapTextWithAnsi(line.slice(indent), width - indent).map(
    (part, i) => (i === 0 ? line.slice(0, indent) : " ".repeat(indent)) + part,
  );
}

function paint(line: string, theme: Theme): string {
  const parts = line.split(/\b([A-Z_]{4,})\b/);
  return parts.map((part, i) => theme.fg((i % 2 === 1 && WORD_COLOURS[part]) || "toolOutput", part)).join("");
}

function drawProgress({ title, rows }: Progress, theme: Theme, width: number): string[] {
  const column = Math.max(0, ...rows.map((row) => visibleWidth(row.subject)));
  const lines = title ? [theme.fg("muted", `${oneLine(title)} · ${tokensOf(rows)}`)] : [];
  for (const row of rows) {
    const head = `${theme.fg(...MARKS[row.state])} ${theme.bold(oneLine(row.subject).padEnd(column))}  `;
    const tokens = row.tokens > 0 ? theme.fg("dim", `  ${tokensOf([row])}`) : "";
    lines.push(head + trail(row.trail, width - visibleWidth(head + tokens)) + tokens);
    if (row.state === "running" && row.activity) {
      lines.push(" ".repeat(column + 4) + theme.fg("dim", oneLine(row.activity)));
    }
  }
  return lines.map((line) => truncateToWidth(line, width, "…"));
}

/** The latest steps that fit. */
function trail(steps: string[], width: number): string {
  let text = steps.join(" → ");
  for (let i = 1; text.length > width && i < steps.length; i++) text = ["…", ...steps.slice(i)].join(" → ");
  return text;
}

/** A run of subagents, and what it came to. */
export interface RunView {
  progress?: Progress;
  text: string;
}

export function drawRun({ progress, text }: RunView, expanded: boolean, theme: Theme, width: number): string[] {
  const rows = progress?.rows.length ? drawProgress(progress, theme, width) : [];
  const output = drawOutput(text, expanded, theme, width);
  return [...rows, ...(rows.length > 0 && output.length > 0 ? [""] : []), ...output];
}
