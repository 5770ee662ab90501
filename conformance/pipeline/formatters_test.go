package pipeline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/native"
)

const (
	prettierProgram = "../tools/node_modules/.bin/prettier"
	biomeProgram    = "../../node_modules/.bin/biome"
)

func installedFormatter(t *testing.T, program string) string {
	t.Helper()
	path, err := filepath.Abs(program)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		t.Skip("run `npm cit` to install the formatters")
	}
	return path
}

func (f fixture) format(program string, args ...string) (output string, green bool) {
	command := exec.Command(program, args...)
	command.Dir, command.Env = f.Dir, f.Env
	text, err := command.CombinedOutput()
	return string(text), err == nil
}

// drafted is a project whose spec and plan are written, and not yet approved.
func drafted(t *testing.T, files map[string]string, tasks ...Task) fixture {
	t.Parallel()
	f := fixture{&Team{Project: native.New(t), Tasks: tasks}, t}
	for name, text := range files {
		f.Write(name, text)
	}
	f.Init()
	f.Write(draftPlan, strings.Replace(Plan(tasks), "approved", "draft", 1))
	f.Write(draftSpec, "# Demo\n**Date:** 2026-03-02\n**Status:** draft\n\n## Acceptance Criteria\n"+
		"* Each part is *written*, so that a reader who opens src/* finds __all__ of them and needs no other file.\n"+
		"* `parts  --list` prints:\n\n|part|state|\n|-|:-:|\n|one|good|\n")
	return f
}

const (
	draftPlan = PlanDir + "/execution-plan.md"
	draftSpec = "docs/pocket/spec/2026-03-02-demo/demo.md"
)

func TestFormattersStayGreenAndKeepTheirSettings(t *testing.T) {
	for name, c := range map[string]struct {
		program  string
		check    []string
		settings map[string]string
	}{
		"prettier": {prettierProgram, []string{"--check", "."}, map[string]string{
			".prettierrc": "useTabs: true\nprintWidth: 40\nproseWrap: always\n", ".prettierignore": "dist\r\nbuild",
			".gitattributes": "*.png binary",
		}},
		"prettier with another ignore file": {
			prettierProgram, []string{"--check", "--ignore-path", ".gitignore", "."},
			map[string]string{".editorconfig": "[*]\nindent_size = 4\n"},
		},
		"biome": {biomeProgram, []string{"ci", "."}, map[string]string{
			"biome.json": "{\n\t\"files\": { \"includes\": [\"**\"] }\n}\n",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			program := installedFormatter(t, c.program)
			f := drafted(t, c.settings, Task{Attempts: []string{Flawed}}, Task{})
			f.Must("approve", draftSpec)
			f.finish()
			f.is(f.Git("status", "--porcelain"), `""`)
			f.Git("clone", "--quiet", ".", "../ci")
			if output, green := (fixture{&Team{Project: f.In("../ci")}, t}).format(program, c.check...); !green {
				t.Errorf("the records turn the project red:\n%s", output)
			}
			for file, text := range c.settings {
				f.is(f.Read(file) == text, "true")
			}
			f.Write("docs/untidy.json", "{\"a\":\n1    }")
			if output, green := f.format(program, c.check...); green {
				t.Errorf("the project's own files are no longer checked:\n%s", output)
			}
		})
	}
}

func TestPullRequestsFoldGeneratedFilesAndShowTheRest(t *testing.T) {
	f := start(t, Task{})
	for file, want := range map[string]string{
		PlanDir + "/log.json": "true", PlanDir + "/reviews/T1-review.json": "true",
		PlanDir + "/execution-plan/tasks/T1-part-1.md": "true", filepath.Dir(draftSpec) + "/lifecycle.json": "true",
		draftPlan: "unspecified", draftSpec: "unspecified", PlanDir + "/closeout.md": "unspecified",
		"src/reviews/log.json": "unspecified",
	} {
		f.has(f.Git("check-attr", "linguist-generated", "--", file), "linguist-generated: "+want)
	}
}

func TestSettingsThatTheUserChangedAreKept(t *testing.T) {
	f := startIn(t, "app", map[string]string{"docs/pocket/.gitattributes": "# fold nothing"}, Task{})
	f.finish()
	f.is(f.Read("docs/pocket/.gitattributes"), `"# fold nothing"`)
	f.has(f.Read("docs/pocket/.prettierrc"), "requirePragma")
}

func TestPrettierAsACommitHookVoidsNothing(t *testing.T) {
	for name, flags := range map[string]string{"with our settings": "", "without them": "--no-config"} {
		t.Run(name, func(t *testing.T) {
			program := installedFormatter(t, prettierProgram)
			f := drafted(t, nil, Task{}, Task{})
			f.Write(".git/hooks/pre-commit", "#!/bin/sh\nset -e\nstaged=$(git diff --cached --name-only --diff-filter=AM)\n"+
				"'"+program+"' --prose-wrap always --ignore-unknown --write "+flags+" $staged\ngit add $staged\n")
			if err := os.Chmod(f.Path(".git/hooks/pre-commit"), 0o755); err != nil {
				t.Fatal(err)
			}
			f.Must("approve", draftSpec)
			f.Must("approve", draftPlan)
			f.Git("add", "--all")
			f.Git("commit", "--quiet", "-m", "Plan")
			f.lacks(strings.Join(f.driver().Finish(), "\n"), "approve")
			f.is(f.Unfinished(), `""`)
			f.is(f.Git("status", "--porcelain"), `""`)
			f.has(f.text("check"), "0 errors, 0 warnings")
		})
	}
}

func TestALearnersProfilePassesPrettier(t *testing.T) {
	program := installedFormatter(t, prettierProgram)
	f := drafted(t, nil)
	f.Must("edu", "init", "--level", "testing=foundation", "--file", "AGENTS.md")
	if output, green := f.format(program, "--check", "--prose-wrap", "always", "AGENTS.md"); !green {
		t.Error(output)
	}
}

func TestBiomeAsACommitHookTakesTheRecords(t *testing.T) {
	const earlier = "// Written by Pocketto: Biome leaves the files below this folder as they are.\n" +
		`{ "root": false, "files": { "includes": ["!**"] } }` + "\n"
	for _, args := range []string{"--staged", "--write $(git diff --cached --name-only)"} {
		t.Run(args[:7], func(t *testing.T) {
			program := installedFormatter(t, biomeProgram)
			f := startIn(t, ".", map[string]string{"biome.json": "{}\n", "docs/pocket/biome.jsonc": earlier}, Task{})
			f.Git("add", "--all")
			f.Git("commit", "--quiet", "--allow-empty", "-m", "Plan")
			f.Commit(File("T1"), "try good\n")
			f.Must("verify", PlanDir, "T1")
			f.Write(".git/hooks/pre-commit", "#!/bin/sh\n'"+program+"' check "+args+"\n")
			f.must(os.Chmod(f.Path(".git/hooks/pre-commit"), 0o755))
			f.Must("records", "commit", PlanDir)
			f.has(f.Git("show", "--name-only", "HEAD"), "reviews/T1")
			f.is(f.Git("status", "--porcelain"), `""`)
		})
	}
}
