// Package shell is the one place that reads shell text.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse reads text as bash does.
func parse(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
}
