package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/store"
)

// FuzzRead requires of any text a located finding or a sound schedule, and the
// same answer when it is saved as Windows would.
func FuzzRead(f *testing.F) {
	const head = "# EXECUTION PLAN — Demo\n**Date:** 1\n**Spec:** `a.md`\n**Total tasks:** 2\n## Pocket Packets\n### Task 1: A [prereq]\n"
	for _, rest := range []string{
		"## OBJECTIVE\nx\n---\n### Task 2: B [id] c [Depends:t1 ,T3] [test-risk]\n### Task 3: é [parallel: T1]\n## Plan Summary\n| T1 |\n",
		"1. x\n   ```md\n### Task 9: C [prereq]\n    ```\n> ~~~\n> ### Task 2: D [depends: T1–T3]\n<!--\n### Task 4: E\n-->\n",
		"- ### Task 2b: F [depends T1] (x)\n<div>\n### Task 2: G [depends: T2]\n\n\t```\n**Task 5** [prereq]\n",
	} {
		f.Add(head + rest)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source, err := store.Decode("/plan.md", text, "PLAN_NOT_UTF8")
		if err != nil {
			return
		}
		windows, _ := store.Decode("/plan.md", "\uFEFF"+strings.ReplaceAll(source.Text, "\n", "\r\n"), "PLAN_NOT_UTF8")
		if want, got := readChecked(t, source), readChecked(t, windows); got != want {
			t.Fatalf("with CRLF and a BOM:\n%s\nwithout:\n%s", got, want)
		}
	})
}

func readChecked(t *testing.T, source *store.Source) string {
	var answer strings.Builder
	_, schedule, findings := Read(source, false)
	for _, f := range findings {
		if f.Line < 1 || f.Line > strings.Count(source.Text, "\n")+1 || f.Column < 1 || f.Column > len([]rune(f.Source))+1 || f.Fix == "" {
			t.Fatalf("a finding has no place or no fix: %+v", *f)
		}
		fmt.Fprintln(&answer, f.Rule, f.Line, f.Column)
	}
	if findings.Err() != nil {
		return answer.String()
	}
	placed := map[string]bool{}
	for _, task := range slices.Concat(schedule.Phases()...) {
		for _, dependency := range task.Depends {
			if !placed[dependency.ID] {
				t.Fatalf("%s precedes %s", task.ID, dependency.ID)
			}
		}
		if placed[task.ID] || !strings.Contains(source.Text, task.Body()) {
			t.Fatalf("%s is there twice, or its packet was altered", task.ID)
		}
		placed[task.ID] = true
		fmt.Fprintln(&answer, task.Heading(), task.Body())
	}
	return answer.String()
}
