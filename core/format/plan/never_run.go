package plan

import (
	"slices"
	"strings"
	"sync"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

// NeverRun warns of what looks like a test command but is not taken as one, or is nil.
func (t *Task) NeverRun() *diag.Finding {
	for _, test := range t.Tests() {
		if warning := test.warning(); warning != nil {
			return warning
		}
	}
	taken := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for _, command := range t.Commands() {
			set[command] = true
		}
		return set
	})
	for _, line := range t.statements() {
		if line.Literal() || strings.IndexByte(line.Text, ':') < 0 {
			continue
		}
		text := strings.TrimLeft(markdown.Unlisted(line.Text), "*")
		var inProse []string
		if rest, found := laterLabel(text); found {
			text = rest
			if !isStep(line) {
				inProse, _ = announced(rest, false)
			}
		}
		if inProse != nil && !taken()[inProse[0]] {
			return diag.Warn("test-cycle", "this is not run, since it is in the middle of a line that is no numbered step").
				At(t.doc.At(t.doc.LineAt(line.Offset), 0)).
				Remedy("if it is a test, start a line with `Verify:`")
		}
		if command := unquoted(text); command != "" {
			return diag.Warn("test-cycle", "this is not run, since only code in backticks is").
				At(t.doc.At(t.doc.LineAt(line.Offset), 0)).Remedy("write `%s`", diag.Shorten(command, 200))
		}
	}
	return nil
}

func (test Test) warning() *diag.Finding {
	warn := func(format string, args ...any) *diag.Finding {
		return diag.Warn("test-cycle", format, args...).At(test.Place)
	}
	switch {
	case test.LeftOut == Stray:
		return warn("this is not run, since %s", test.LeftOut.Why()).
			Remedy("move it among the steps of a task, or give it a task of its own")
	case test.LeftOut == Vague:
		return warn("this is not run, since %s", test.LeftOut.Why()).Remedy("if it is a test, label it `Verify:`")
	case test.Problem != nil:
		return warn("this command cannot be run: %v", test.Problem).Remedy("correct it in the plan")
	}
	return nil
}

var runners = strings.Fields("npm npx pnpm yarn bun deno node go cargo pytest python python3 " +
	"uv make mvn gradle dotnet bundle sh bash")

// unquoted is the command that follows a label with no backticks, or empty.
func unquoted(text string) string {
	if !hasPrefixFold(text, "verify") && !hasPrefixFold(text, "run test") || strings.Contains(text, "`") {
		return ""
	}
	_, value, _ := strings.Cut(text, ":")
	value = strings.Trim(value, "* ")
	word, _, _ := strings.Cut(value, " ")
	if strings.HasPrefix(word, "./") || slices.Contains(runners, word) && !strings.HasPrefix(value, "make sure") {
		return value
	}
	return ""
}
