// A difference is taken between blocks, not lines, so that a formatter's work cannot bury an edit.
// It is the blocks that one side has more of than the other, under each task. That takes
// linear time, and blocks that only changed places show as no lines.

package wording

import (
	"strings"
	"unicode/utf8"

	"pocketto/core/base/markdown"
)

// Hunk is what was removed and added under one task's heading or, with no Task, outside any.
type Hunk struct {
	Task           string // such as "Task 2"
	Removed, Added []string
}

type block struct{ task, text string }

// Difference compares two Markdown texts.
func Difference(before, after string) []*Hunk {
	var hunks []*Hunk
	byTask := map[string]*Hunk{}
	hunkOf := func(task string) *Hunk {
		if byTask[task] == nil {
			byTask[task] = &Hunk{Task: task}
			hunks = append(hunks, byTask[task])
		}
		return byTask[task]
	}
	old, now := placed(before), placed(after)
	for _, removed := range Surplus(old, now) {
		hunk := hunkOf(removed.task)
		hunk.Removed = append(hunk.Removed, removed.text)
	}
	for _, added := range Surplus(now, old) {
		hunk := hunkOf(added.task)
		hunk.Added = append(hunk.Added, added.text)
	}
	for _, hunk := range hunks {
		for i := range min(len(hunk.Removed), len(hunk.Added)) {
			hunk.Removed[i], hunk.Added[i] = nearTheEdit(hunk.Removed[i], hunk.Added[i])
		}
	}
	return hunks
}

// Surplus lists, in order, the items that the others do not match one for one.
func Surplus[T comparable](items, others []T) (surplus []T) {
	left := map[T]int{}
	for _, other := range others {
		left[other]++
	}
	for _, item := range items {
		left[item]--
		if left[item] < 0 {
			surplus = append(surplus, item)
		}
	}
	return surplus
}

func placed(text string) (found []block) {
	task := ""
	for _, line := range blocks(text, (*markdown.Document).Unwrapped) {
		if number, isTask := strings.CutPrefix(line, " ### Task "); isTask {
			number, _, _ = strings.Cut(number, ":")
			task = "Task " + number
		} else if line == " ## Plan Summary" {
			task = ""
		}
		// A colon marks a line of code.
		shown := strings.TrimPrefix(strings.TrimSpace(line), ":")
		if shown != "" && shown != "---" {
			found = append(found, block{task, shown})
		}
	}
	return found
}

// nearTheEdit drops most of a long start that two blocks share, so that shortening them leaves the edit in sight.
func nearTheEdit(a, b string) (string, string) {
	const context = 80
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared <= context {
		return a, b
	}
	start := shared - context
	for !utf8.RuneStart(a[start]) {
		start++
	}
	return "…" + a[start:], "…" + b[start:]
}
