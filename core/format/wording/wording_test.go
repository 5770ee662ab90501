package wording

import (
	"fmt"
	"strings"
	"testing"

	"pocketto/core/base/store"
)

func source(text string) *store.Source { return &store.Source{Raw: text, Text: store.Normalise(text)} }

func TestOnlyWordsCount(t *testing.T) {
	const approved = "# Plan\n\n**Status:** draft\n\n## Work\n\n- [ ] Run `a b`\n\n```\n- [ ] code\n```\n"
	for edit, same := range map[[2]string]bool{
		{"\n", "\r\n"}:             true,
		{"draft", "approved"}:      true,
		{"- [ ] Run", "* [x] Run"}: true,
		{"Run ", "Run\n  "}:        true,
		{"[ ] code", "[x] code"}:   false,
		{"`a b`", "`a  b`"}:        false,
		{"# Plan", "# Plan\u00a0"}: true,
		{"a b", "a\u00a0b"}:        false,
		{"Run", "Skip"}:            false,
	} {
		if Is(source(strings.ReplaceAll(approved, edit[0], edit[1])), Of(source(approved))) != same {
			t.Errorf("%q: want the same text to be %v", edit, same)
		}
	}
	if Is(nil, Of(source(approved))) || !Is(nil, Of(nil)) {
		t.Error("a missing text is only the same as one that was missing")
	}
}

func TestDifferenceIsByTaskAndNearTheEdit(t *testing.T) {
	long := strings.Repeat("x", 300)
	before := "### Task 1: A\nKeep it\nshort.\n\nBe exact.\n### Task 2: B\n" + long + " must\n"
	after := "### Task 1: A\nKeep it short.\n### Task 2: B\n" + long + " may\n\nBe exact.\n"
	got := ""
	for _, hunk := range Difference(before, after) {
		got += fmt.Sprintln(*hunk)
	}
	near := "…" + long[:78]
	if want := "{Task 1 [Be exact.] []}\n{Task 2 [" + near + " must] [" + near + " may Be exact.]}\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
