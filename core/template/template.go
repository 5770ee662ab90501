// Package template holds the documents that `new` starts, and recognises what is left of them unfilled.
package template

import (
	_ "embed" // for the templates
	"strings"
	"sync"

	"pocketto/core/diag"
	"pocketto/core/markdown"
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

var blanks = sync.OnceValue(func() map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(Spec + Plan) {
		lines[markdown.Unlisted(line)] = true
	}
	return lines
})

// IsBlank reports a line that is to be filled in, and is still exactly a spec's or a plan's template's.
func IsBlank(line markdown.Line) bool {
	return !line.Literal() && strings.IndexByte(line.Text, '<') >= 0 && blanks()[markdown.Unlisted(line.Text)]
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
	return diag.Fail(code, "the template is not filled in: %s from here on", diag.Count(len(found), "line")).Named("template").At(doc.At(found[0], 0)).
		Remedy("replace each <…>, or delete its line")
}
