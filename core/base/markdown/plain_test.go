package markdown

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// agree requires the plain reader to classify a text as goldmark alone does.
func agree(t *testing.T, source string) {
	t.Helper()
	d, err := Parse("plan.md", source)
	if err != nil || strings.ContainsAny(source, "\r\x00") {
		return
	}
	quick := slices.Clone(d.Lines)
	if d.classifyFrom(0); !slices.Equal(quick, d.Lines) {
		t.Fatalf("%q\n   plain: %v\ngoldmark: %v", source, quick, d.Lines)
	}
}

func TestThePlainReaderAgreesWithGoldmark(t *testing.T) {
	prefixes := []string{"", "", "", "", "", " ", "  ", "   ", "    ", "      ", "\t", "- ", "1. ", "10. ", "> ", "  - "}
	bodies := []string{"", "", "text", "text", "# Title", "### Task 1: A", "#tag", "####### seven", "---", "===", "-", "```", "```", "```sh", "````", "~~~", "``` `", "<!--", "-->", "<div>", "| a |"}
	random := rand.New(rand.NewPCG(3, 5))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 30_000 {
		var source strings.Builder
		for range 1 + random.IntN(8) {
			indent := pick(prefixes)
			if source.WriteString(indent + pick(bodies) + "\n"); random.IntN(4) == 0 {
				source.WriteString(indent + "```\n" + pick(prefixes) + pick(bodies) + "\n" + indent + "```\n")
			}
		}
		agree(t, source.String())
	}
}

func FuzzPlainReader(f *testing.F) {
	f.Add("# Plan\n\n1. Step\n   ```sh\n### Task 1: quoted\n   ```\n> quote\n~~~\ntext\n~~~\n<!-- c -->\n")
	f.Fuzz(agree)
}
