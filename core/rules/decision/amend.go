package decision

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/wording"
)

// Rewording is a text as approved, and as it is now. Before is nil when it cannot be found.
type Rewording struct{ Before, After *store.Source }

// Amend asks for a change to a started plan. The question names the new texts by
// their hash, so a yes covers no other, even where the difference is cut short.
func Amend(planDir string, change execlog.TextChange, planText, specText Rewording) Decision {
	version := store.Hash(textOf(planText.After) + "\x00" + textOf(specText.After))[:16]
	lines := []string{"Accept this change to " + planDir + " (text " + version + ")? It " + change.Summary() + "."}
	if change.Plan {
		lines = slices.Concat(lines, changedTests(change, planText), difference("plan", planText))
	}
	if change.Spec {
		lines = append(lines, difference("spec", specText)...)
	}
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return AmendID.Ask(strings.Join(lines, "\n"))
}

func textOf(source *store.Source) string {
	if source == nil {
		return ""
	}
	return source.Text
}

// changedTests is never cut short: a yes lets these commands run, and stand as proof.
func changedTests(change execlog.TextChange, text Rewording) (lines []string) {
	list := func(label string, tests []test) {
		for _, t := range tests {
			lines = append(lines, t.task+" "+label+": `"+strings.ReplaceAll(t.command, "\n", " ↵ ")+"`")
		}
	}
	before, after := testsByTask(text.Before), testsByTask(text.After)
	if text.Before == nil {
		changed := map[string]bool{}
		for _, id := range slices.Concat(change.Added, change.Edited) {
			changed[id] = true
		}
		list("runs", slices.DeleteFunc(after, func(t test) bool { return !changed[t.task] }))
		return lines
	}
	list("no longer runs", wording.Surplus(before, after))
	list("now runs", wording.Surplus(after, before))
	return lines
}

type test struct{ task, command string }

func testsByTask(source *store.Source) (tests []test) {
	if source == nil {
		return nil
	}
	p, _ := plan.Parse(source)
	if p == nil {
		return nil
	}
	for _, task := range p.Tasks {
		for _, command := range task.Commands() {
			tests = append(tests, test{task.ID, command})
		}
	}
	return tests
}

func difference(name string, text Rewording) (lines []string) {
	const mostLines, mostOfOneSide, longest = 60, 10, 240
	switch {
	case text.After == nil:
		return []string{"The " + name + " is gone."}
	case text.Before == nil:
		return []string{"The approved " + name + " is in neither git nor Pocketto's copies, " +
			"so the difference cannot be shown. Read the " + name + " as it is now."}
	}
	hidden := 0
	side := func(mark string, blocks []string) {
		shown := min(len(blocks), mostOfOneSide)
		hidden += len(blocks) - shown
		for _, block := range blocks[:shown] {
			lines = append(lines, mark+diag.Shorten(block, longest))
		}
	}
	for _, hunk := range wording.Difference(text.Before.Text, text.After.Text) {
		if len(lines) >= mostLines {
			hidden += len(hunk.Removed) + len(hunk.Added)
			continue
		}
		lines = append(lines, "In "+cmp.Or(diag.Shorten(hunk.Task, longest), "the "+name)+":")
		side("- ", hunk.Removed)
		side("+ ", hunk.Added)
	}
	switch {
	case lines == nil:
		return []string{"In the " + name + ", only the order or nesting of lines has changed."}
	case hidden > 0:
		return append(lines, "Not shown: "+diag.Count(hidden, "changed line")+"; read the "+name+".")
	}
	return lines
}
