package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

var prettierStyles = [][]string{
	{"--prose-wrap", "preserve"},
	{"--prose-wrap", "never"},
	{"--prose-wrap", "always"},
	{"--prose-wrap", "always", "--print-width", "30", "--use-tabs", "--tab-width", "4"},
	{"--prose-wrap", "always", "--print-width", "55", "--end-of-line", "crlf"},
	{"--prose-wrap", "always", "--print-width", "120"},
}

// reformat runs prettier as a hook that takes no notice of the settings in docs/pocket would.
func (f fixture) reformat(style []string, paths ...string) {
	f.t.Helper()
	args := append(append([]string{"--no-config", "--embedded-language-formatting=off", "--write"}, style...), paths...)
	if output, ok := f.format(installedFormatter(f.t, prettierProgram), args...); !ok {
		f.t.Fatal(output)
	}
}

// reading is all that the core takes from a plan.
func reading(text string) string {
	source := &store.Source{Path: "plan.md", Raw: text, Text: store.Normalise(text)}
	p, _ := plan.Parse(source)
	lines := []string{p.Feature, p.Date, p.Spec, fmt.Sprint("approved: ", plan.Approved(source))}
	for _, task := range p.Tasks {
		lines = append(lines, task.ID+task.Annotation, fmt.Sprintf("%q", task.Commands()))
		for _, file := range append(task.Files(), plan.MappedFiles(source)[task.ID]...) {
			lines = append(lines, strings.TrimSpace(file.Action+" "+file.Path))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestAFormattedPlanReadsAsTheCleanOne(t *testing.T) {
	t.Parallel()
	f := fixture{&Team{Project: native.New(t)}, t}
	plans := map[string]string{}
	files := []string{"testdata/untidy-plan.md", "../../skills/pocket-planning/example-plan.md"}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		plans[filepath.Base(file)] = string(text)
	}
	untidy := reading(plans["untidy-plan.md"])
	f.has(untidy, "2 March 2026\n", "/the-spec-of-it.md\napproved: true", "npm run slow", "npm run types", "npx vitest run",
		"test src/__tests__/parts.test.js", "src/*.css", "\nMakefile\n", "modify src/_private.js", "test/use.test.js")
	f.lacks(untidy, "deploy", "run live", "open index", "config.json", "third.js")
	for _, style := range prettierStyles {
		for name, text := range plans {
			f.Write(name, text)
		}
		f.reformat(style, ".")
		for name, text := range plans {
			if got, want := reading(f.Read(name)), reading(text); got != want {
				t.Errorf("%s after %s reads\n%s\nwant\n%s", name, style, got, want)
			}
			if !store.SameMeaning(f.Read(name), text) {
				t.Errorf("%s after %s has another meaning", name, style)
			}
		}
	}
}

func TestFormattingVoidsNoApprovalAndStalesNothing(t *testing.T) {
	f := drafted(t, nil, Task{Steps: "1. Write it\n   Run test: `grep -q 'try good' src/T1.txt`"},
		after(1), after(2), after(3), after(4), after(5), after(6))
	style := prettierStyles[3]
	f.Must("approve", draftSpec)
	f.Must("approve", draftPlan)
	f.reformat(style, "docs")
	f.offers("structure")
	f.is(f.Must("approve", draftSpec).Get("replayed"), "true")
	f.is(f.Must("structure", draftPlan).Get("spec"), `"`+draftSpec+`"`)
	f.until("close")

	f.reformat(prettierStyles[2], "docs")
	structure := f.Must("structure", draftPlan)
	f.is([]any{structure.Get("sourceChanged"), structure.Get("files")}, `[false,[]]`)
	f.Git("add", "--all")
	f.Git("commit", "--quiet", "-m", "Format")
	f.Git("clone", "--quiet", ".", "../clone")
	clone := fixture{&Team{Project: f.In("../clone")}, t}
	clone.has(clone.text("check"), "0 errors")
	clone.lacks(clone.text("check"), "stale-artifact", "layout-", "spec-path")
	f.finish()

	clone.Write(draftSpec, strings.Replace(clone.Read(draftSpec), "parts  --list", "parts --list", 1))
	clone.is(clone.Run("approve", draftSpec).Data.Get("replayed"), "false")
}

func TestAChangeInsideCodeVoidsThePlansApproval(t *testing.T) {
	f := drafted(t, nil, Task{Steps: "1. Verify: `grep 'try good' src/T1.txt`"})
	f.Must("approve", draftPlan)
	f.Write(draftPlan, strings.Replace(f.Read(draftPlan), "try good", "try  good", 1))
	f.offers("approve")
}
