// Package template holds the documents that `new` starts, and recognises what is left of them unfilled.
package template

import (
	_ "embed"
	"iter"
	"strings"
	"sync"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

// In a template, Pocketto fills in {this} and the writer <that>.
var (
	//go:embed pitch.md
	Pitch string
	//go:embed spec.md
	Spec string
	//go:embed plan.md
	Plan string
	//go:embed research.md
	Research string
	//go:embed learning.md
	Learning string
)

// blanks holds the lines of a spec's and a plan's template, and their prompts.
var blanks = sync.OnceValue(func() map[string]bool {
	texts := map[string]bool{}
	for line := range strings.Lines(Spec + Plan) {
		texts[markdown.Unlisted(line)] = true
		for prompt := range prompts(line) {
			texts[prompt] = true
		}
	}
	return texts
})

// prompts yields each <text of several words>. One word, such as <path>, may be meant.
func prompts(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		_, rest, _ := strings.Cut(line, "<")
		for part := range strings.SplitSeq(rest, "<") {
			if prompt, _, closed := strings.Cut(part, ">"); closed && strings.Contains(prompt, " ") && !yield("<"+prompt+">") {
				return
			}
		}
	}
}

// IsBlank reports a line that still holds what a template asks to be filled in.
func IsBlank(line markdown.Line) bool {
	if line.Literal() || strings.IndexByte(line.Text, '<') < 0 {
		return false
	}
	for prompt := range prompts(line.Text) {
		if blanks()[prompt] {
			return true
		}
	}
	return blanks()[markdown.Unlisted(line.Text)]
}

// Unfilled refuses, with code, such lines from first up to end, or is nil.
func Unfilled(doc *markdown.Document, first, end int, code string) *diag.Finding {
	if strings.IndexByte(doc.Between(first, end), '<') < 0 {
		return nil
	}
	var found []int
	for i := first; i < end; i++ {
		if IsBlank(doc.Lines[i]) {
			found = append(found, i)
		}
	}
	if found == nil {
		return nil
	}
	return diag.Fail(code, "the template is not filled in: %s from here on", diag.Count(len(found), "line")).Named("template").
		At(doc.At(found[0], 0)).
		Remedy("replace each <…>, or delete its line")
}
