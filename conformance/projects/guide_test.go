package projects

import (
	"strings"
	"testing"

	"pocketto/conformance/native"
)

func TestAGuideThatCouldLoseTextIsRefused(t *testing.T) {
	const start, end = "<!-- pocket-init:start -->\n", "<!-- pocket-init:end -->\n"
	for name, c := range map[string]struct{ file, guide, code string }{
		"no end":                     {start + "mine\n", "a", "GUIDE_MARKERS_BROKEN"},
		"no start":                   {"mine\n" + end, "a", "GUIDE_MARKERS_BROKEN"},
		"the wrong order":            {end + "mine\n" + start, "a", "GUIDE_MARKERS_BROKEN"},
		"two pairs":                  {start + end + "mine\n" + start + end, "a", "GUIDE_MARKERS_BROKEN"},
		"a profile between them":     {start + profile + end, "a", "GUIDE_MARKERS_BROKEN"},
		"a file with an open fence":  {fence + "mine\n", "a", "GUIDE_MARKERS_BROKEN"},
		"a file that is not UTF-8":   {"caf\xe9\n", "a", "FILE_NOT_UTF8"},
		"a guide that is not UTF-8":  {"mine\n", "caf\xe9\n", "GUIDE_INVALID"},
		"an empty guide":             {start + "old\n" + end, " \n", "GUIDE_INVALID"},
		"a guide of 61 lines":        {"mine\n", strings.Repeat("a\n", 61), "GUIDE_INVALID"},
		"a guide with an open fence": {"mine\n", fence + "a\n", "GUIDE_INVALID"},
		"a guide with a profile":     {"mine\n", profile, "GUIDE_INVALID"},
	} {
		t.Run(name, func(t *testing.T) {
			p := native.New(t)
			p.Write("AGENTS.md", c.file)
			equal(t, withInput(p, c.guide, "guide", "--file", "AGENTS.md", "--input", "-", "--json").Code, c.code)
			equal(t, p.Read("AGENTS.md"), c.file)
		})
	}
}
