package manual

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pocketto/conformance/story"
)

func TestTheContributorsExamplesAreRealCode(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var source strings.Builder
	story.Check(t, filepath.WalkDir(filepath.Join(root, "core"), func(file string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(file, ".go") {
			source.WriteString(squeeze(read(t, file)))
		}
		return err
	}))
	examples := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(t, root, "CONTRIBUTING.md"), -1)
	if len(examples) == 0 {
		t.Fatal("there is no example")
	}
	for _, example := range examples {
		for line := range strings.Lines(example[1]) {
			if !strings.Contains(source.String(), squeeze(line)) {
				t.Errorf("the core has no such line: %s", line)
			}
		}
	}
}

func TestEveryKindOfStepAndEveryDecisionIsInTheManual(t *testing.T) {
	for _, list := range []struct{ source, pattern, page string }{
		{"core/rules/step/kind.go", `\sKind = "([a-z-]+)"`, "docs/pipeline.md"},
		{"core/rules/decision/id.go", `declare\("([a-z-]+)"\)`, "docs/pi.md"},
	} {
		declared := regexp.MustCompile(list.pattern).FindAllStringSubmatch(read(t, root, list.source), -1)
		if len(declared) == 0 {
			t.Errorf("%s declares nothing", list.source)
		}
		for _, name := range declared {
			if !strings.Contains(read(t, root, list.page), "`"+name[1]+"`") {
				t.Errorf("%s lacks %s", list.page, name[1])
			}
		}
	}
}
