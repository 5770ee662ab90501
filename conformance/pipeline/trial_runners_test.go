package pipeline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
)

// honestWork mends a function that gives 1, and adds a test that it gives 2. The size of its file stays the same.
type honestWork struct {
	name, needs, command string
	project              map[string]string
	codeFile, code       string
	testFile, test       string
	install              func(f fixture)
}

const (
	jsCode   = "exports.two = () => 1;\n"
	jsExpect = "test('two', () => { expect(require('./two.js').two()).toBe(2) });\n"
)

var honestWorks = []honestWork{
	{
		name: "go test", needs: "go", command: "go test ./two -run TestTwo",
		project:  map[string]string{"go.mod": "module m\n"},
		codeFile: "two/two.go", code: "package two\n\nfunc Two() int { return 1 }\n",
		testFile: "two/two_test.go",
		test: "package two\n\nimport \"testing\"\n\n" +
			"func TestTwo(t *testing.T) {\n\tif Two() != 2 {\n\t\tt.Fatal()\n\t}\n}\n",
	},
	{
		name: "node --test through a workspace link", needs: "npm", command: "node --test test/two.test.js",
		project: map[string]string{
			"package.json": `{"workspaces": ["packages/*"]}`, "packages/two/package.json": `{"name": "two", "version": "1.0.0"}`,
		},
		codeFile: "packages/two/index.js", code: jsCode,
		testFile: "test/two.test.js",
		test: "const { test } = require('node:test');\nconst assert = require('node:assert');\n" +
			"test('two', () => { assert.equal(require('two').two(), 2) });\n",
		install: func(f fixture) {
			f.must(os.Remove(f.Path("node_modules")))
			f.shell("npm install --offline --no-audit --no-package-lock")
		},
	},
	{
		name: "vitest", needs: "vitest", command: "vitest run --globals two.test.js",
		codeFile: "two.js", code: "export const two = () => 1;\n",
		testFile: "two.test.js", test: "import { two } from './two.js';\ntest('two', () => { expect(two()).toBe(2) });\n",
	},
	{
		name: "jest", needs: "jest", command: "jest two.test.js", project: map[string]string{"package.json": "{}"},
		codeFile: "two.js", code: jsCode, testFile: "two.test.js", test: jsExpect,
	},
	{
		name: "Playwright", needs: "playwright", command: "playwright test two.spec.js",
		codeFile: "two.js", code: jsCode,
		testFile: "two.spec.js", test: "const { test, expect } = require('@playwright/test');\n" + jsExpect,
	},
	{
		name: "pytest through an editable install", needs: "pytest", command: "pytest tests/test_two.py",
		project:  map[string]string{"src/two/__init__.py": ""},
		codeFile: "src/two/number.py", code: "def two():\n    return 1\n",
		testFile: "tests/test_two.py", test: "from two.number import two\n\ndef test_two():\n    assert two() == 2\n",
		install: fixture.installEditable,
	},
	{
		name: "cargo test", needs: "cargo", command: "cargo test --offline --test two",
		project:  map[string]string{"Cargo.toml": "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
		codeFile: "src/lib.rs", code: "pub fn two() -> u8 { 1 }\n#[test]\nfn positive() { assert!(two() > 0) }\n",
		testFile: "tests/two.rs", test: "#[test]\nfn two() {\n    assert_eq!(a::two(), 2);\n}\n",
	},
}

// installEditable writes the file that `pip install -e` does, in a folder that Python is told to read as a site.
func (f fixture) installEditable() {
	f.Write("../site/__editable__.two.pth", f.Path("src")+"\n")
	f.Write("../site/sitecustomize.py", "import os, site\nsite.addsitedir(os.path.dirname(__file__))\n")
	f.Env = append(f.Env, "PYTHONPATH="+f.Path("../site"))
}

func (f fixture) shell(script string) {
	f.t.Helper()
	command := exec.Command("bash", "-c", script)
	command.Dir, command.Env = f.Dir, f.Env
	if output, err := command.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestHonestWorkOnTheRealRunnersClosesProvedAndWithNoQuestion(t *testing.T) {
	testbed.Long(t)
	modules, _ := filepath.Abs("../tools/node_modules")
	for _, work := range honestWorks {
		t.Run(work.name, func(t *testing.T) {
			if _, err := os.Stat(modules + "/.bin/" + work.needs); err != nil {
				testbed.Need(t, work.needs)
			}
			files := map[string]string{
				work.codeFile: work.code,
				".gitignore":  "node_modules\n__pycache__/\ntarget/\nCargo.lock\ntest-results/\n",
			}
			for name, text := range work.project {
				files[name] = text
			}
			f := startIn(t, ".", files, Task{Steps: failing(work.command).Steps, Files: work.codeFile + ", " + work.testFile})
			f.provideRunners(modules)
			if work.install != nil {
				work.install(f)
			}
			f.commitAll(map[string]string{work.codeFile: strings.Replace(work.code, "1", "2", 1), work.testFile: work.test})
			if end := Close(t, f.Team); !end.Closed || end.Trial != "proved" {
				t.Fatalf("closed: %t, trial: %s, questions: %q", end.Closed, end.Trial, end.Questions)
			}
			// No cache may have kept the earlier code.
			f.shell(work.command)
		})
	}
}

func TestAnEditableInstallSeesATrialThatRunsBesideWorktrees(t *testing.T) {
	testbed.Need(t, "python3")
	const command = "python3 -c 'import two; assert two.n == 2'"
	files := map[string]string{"src/two.py": "n = 1\n", ".gitignore": "__pycache__\n"}
	f := startIn(t, ".", files, failing(command), Task{Files: "other"})
	f.installEditable()
	f.Must("worktree", "open", PlanDir, "T2")
	f.Commit("src/two.py", "n = 2\n")
	f.tries("proved")
	f.shell(command)
}
