package decision

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestOnlyADecisionCanBeGranted(t *testing.T) {
	for grant, known := range map[string]bool{
		"close": true, "skip-event": true, "close:0123456789abcdef": true,
		"clsoe": false, "Close": false, "all": false, "start;close": false, "start:close": false,
	} {
		if refusal := KnownGrants([]string{"start", grant}); (refusal == nil) != known {
			t.Errorf("%s: %v", grant, refusal)
		}
	}
}

func TestEveryDecisionOfTheCoreCanBeGranted(t *testing.T) {
	literal, core := regexp.MustCompile(`Decision\{\s*(?:ID:\s*)?"([^"]+)"`), os.DirFS("..")
	var asked []string
	err := fs.WalkDir(core, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(core, file)
		for _, match := range literal.FindAllStringSubmatch(string(source), -1) {
			asked = append(asked, match[1])
		}
		return err
	})
	slices.Sort(asked)
	if asked = slices.Compact(asked); err != nil || !slices.Equal(asked, Decisions) {
		t.Errorf("the core asks for %v, and Decisions has %v (%v)", asked, Decisions, err)
	}
}
