package pipeline

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/testoutput"
)

// realRunner has three tests: "good" passes and prints what looks like a summary, "later" is skipped,
// and "bad" fails with "boom".
type realRunner struct {
	name, needs string
	prefix      string // of the names of its tests
	files       map[string]string
	all         []string // commands that run the three
	good        []string // commands that pass, of which the first lists the names
	idle        []string // commands that exit with status 0 and run no test
}

const (
	misleading = `No test files found, exiting with code 0`
	goTests    = `package a
import ("fmt"; "testing")
func Test_good(t *testing.T) { fmt.Println("--- FAIL: TestPrinted (0.00s)\n` + misleading + `") }
func Test_later(t *testing.T) { t.Skip() }
func Test_bad(t *testing.T) { t.Run("case", func(t *testing.T) { t.Error("bo" + "om") }) }
`
	jsPassing = `test('good', () => { console.log('` + misleading + `') });
test.skip('later', () => {});
`
	jsTests = jsPassing + `


test('bad', () => { throw new Error('bo' + 'om') });
`
	pyTests = `import pytest
def test_good(): print("` + misleading + `")
@pytest.mark.skip
def test_later(): pass
def test_bad(): raise ValueError("bo" + "om")
`
	rustTests = `#[test] fn good() {}
#[test] #[ignore] fn later() {}
#[test] fn bad() { panic!("bo{}", "om") }
`
)

var realRunners = []realRunner{
	{
		name: "go test", needs: "go", prefix: "Test_",
		files: map[string]string{"go.mod": "module m\n", "a/a_test.go": goTests, "b/b.go": "package b\n"},
		all:   []string{"go test -v ./...", "go test -json ./...", "go test ./..."},
		good: []string{
			"go test -v ./... -skip bad", "go test -json ./... -skip bad",
			"go test ./... -skip bad && go test ./... -skip bad",
		},
		idle: []string{
			"go test ./... -run None", "go test ./b", "go test -json ./... -run None", "go test -v ./a -run later",
		},
	},
	{
		name: "node --test", needs: "node",
		files: map[string]string{
			"a.test.js":    "const { test } = require('node:test');\n" + jsTests,
			"b.js":         "const { test } = require('node:test');\n" + jsPassing,
			"package.json": `{"scripts": {"test": "node --test a.test.js || true"}}`,
		},
		all: []string{
			"node --test --test-reporter=tap a.test.js", "node --test --test-reporter=spec a.test.js", "npm test",
		},
		good: []string{"node --test --test-reporter=spec b.js", "node --test --test-reporter=tap b.js"},
		idle: []string{"node --test --test-name-pattern=none b.js"},
	},
	{
		name: "vitest", needs: "vitest",
		files: map[string]string{"a.test.js": jsTests},
		all:   []string{"vitest run --globals --no-cache"},
		good:  []string{"vitest run --globals --no-cache --reporter=verbose -t good"},
		idle:  []string{"vitest run --globals --no-cache -t none", "vitest run none --passWithNoTests"},
	},
	{
		name: "jest", needs: "jest",
		files: map[string]string{"a.test.js": jsTests, "package.json": `{"scripts": {"test": "jest"}}`},
		all:   []string{"npm test"},
		good:  []string{"jest --verbose -t good"},
		idle:  []string{"jest -t none", "jest none --passWithNoTests"},
	},
	{
		name: "Playwright", needs: "playwright",
		files: map[string]string{"a.spec.js": "const { test } = require('@playwright/test');\n" + jsTests},
		all:   []string{"playwright test --reporter=line"},
		good:  []string{"playwright test --reporter=list --grep-invert bad"},
		idle:  []string{"playwright test -g later", "playwright test -g none --pass-with-no-tests"},
	},
	{
		name: "pytest", needs: "pytest", prefix: "test_",
		files: map[string]string{"test_a.py": pyTests},
		all:   []string{"pytest", "pytest -q"},
		good:  []string{"pytest -v -k 'not bad'", "pytest -qs -k good"},
		idle:  []string{"pytest -k later", "pytest --collect-only -q"},
	},
	{
		name: "cargo test", needs: "cargo",
		files: map[string]string{
			"Cargo.toml": "[package]\nname = \"a\"\nversion = \"0.1.0\"\n", "src/lib.rs": rustTests,
		},
		all:  []string{"cargo test --offline"},
		good: []string{"cargo test --offline -- --skip bad", "cargo test --offline -q good"},
		idle: []string{"cargo test --offline none"},
	},
}

func TestTheRealRunnersAreUnderstood(t *testing.T) {
	testbed.Long(t)
	modules, _ := filepath.Abs("../tools/node_modules")
	for _, runner := range realRunners {
		t.Run(runner.name, func(t *testing.T) {
			if _, err := os.Stat(modules + "/.bin/" + runner.needs); err != nil {
				testbed.Need(t, runner.needs)
			}
			each := func(commands []string, check func(t *testing.T, modules, command string)) {
				for _, command := range commands {
					t.Run(command, func(t *testing.T) { check(t, modules, command) })
				}
			}
			each(runner.all, runner.failsWithItsLines)
			each(runner.all, runner.saysWhyNothingLoads)
			each(runner.good, runner.passes)
			each(runner.idle, runner.failsAsIdle)
		})
	}
}

func (r realRunner) failsWithItsLines(t *testing.T, modules, command string) {
	result := r.project(t, modules, command).firstResult()
	lines, tally := result.Text("output"), result.Child("tests")
	showsFailure := strings.Contains(lines, "boom") && !strings.Contains(lines, misleading)
	counted := tally.Bool("at_least") || tally.Int("run") == tally.Int("failed")+1 && tally.Int("skipped") == 1
	if result.Bool("passed") || !showsFailure || !counted || tally.Int("failed") == 0 {
		t.Error(jsondoc.Pretty(result))
	}
}

func (r realRunner) saysWhyNothingLoads(t *testing.T, modules, command string) {
	unknownName := map[string]string{
		".go": "var _ = nowhere\n", ".rs": "const A: u8 = nowhere;\n", ".js": "nowhere;\n", ".py": "nowhere\n",
	}
	r.files = maps.Clone(r.files)
	for name := range r.files {
		r.files[name] += unknownName[filepath.Ext(name)]
	}
	result := r.project(t, modules, command).firstResult()
	if result.Bool("passed") || !strings.Contains(result.Text("output"), "nowhere") {
		t.Error(jsondoc.Pretty(result))
	}
}

func (r realRunner) passes(t *testing.T, modules, command string) {
	f := r.project(t, modules, "("+command+") 2>&1 | tee ../output")
	result := f.firstResult()
	if tally := result.Child("tests"); !result.Bool("passed") || tally.Int("failed") > 0 || tally.Int("run") == 0 {
		t.Error(jsondoc.Pretty(result))
	}
	report := testoutput.Read(command, f.Read("../output"))
	listed := report.FateOf(r.prefix+"good") == testoutput.Ran &&
		report.FateOf(r.prefix+"later") == testoutput.Skipped && report.FateOf("ood") == testoutput.Absent
	if command == r.good[0] && !listed || report.FateOf(r.prefix+"good") == testoutput.Absent {
		t.Errorf("%+v", report)
	}
}

func (r realRunner) failsAsIdle(t *testing.T, modules, command string) {
	result := r.project(t, modules, command).firstResult()
	if !strings.Contains(result.Text("summary"), "ran no test under "+r.name) {
		t.Error(jsondoc.Pretty(result))
	}
}

// project has committed the runner's tests.
func (r realRunner) project(t *testing.T, modules, command string) fixture {
	files := maps.Clone(r.files)
	files[".gitignore"] = "node_modules\n"
	f := startIn(t, ".", files, verifying(command))
	f.Commit(File("T1"), "try good\n")
	f.provideRunners(modules)
	return f
}

// provideRunners tells the tools where their own files are, since HOME is empty.
func (f fixture) provideRunners(modules string) {
	f.must(os.Symlink(modules, f.Path("node_modules")))
	home, _ := os.UserHomeDir()
	cache, _ := os.UserCacheDir()
	f.Env = append(f.Env, "PATH="+modules+"/.bin:"+os.Getenv("PATH"), "npm_config_update_notifier=false",
		"GOCACHE="+cmp.Or(os.Getenv("GOCACHE"), cache+"/go-build"), "GOTOOLCHAIN=local",
		"RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), home+"/.rustup"))
}

func (f fixture) firstResult() *jsondoc.Object {
	f.t.Helper()
	return f.Must("verify", PlanDir, "T1").Children("commands")[0]
}
