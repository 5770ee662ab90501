package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"pocketto/conformance/testbed"
)

const (
	commitTime = "2026-01-15T09:00:00Z"
	reviewTime = "2026-01-15T10:00:00.000Z"
)

var otherHost = map[string]string{"go": "node", "node": "go"}

func hostProgram(host string) string {
	if host == "go" {
		return built("pocketto")
	}
	return filepath.Join(root, "pi-extension", "cli.js")
}

var buildGoHost = once(func() [][]string {
	return [][]string{{"go", "build", "-o", hostProgram("go"), "./host/cmd/pocketto"}}
})

func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob(filepath.Join(root, "testdata", "scripts", "*.txtar"))
	if err != nil || len(scripts) == 0 {
		t.Fatal("no scripts found", err)
	}
	buildGoHost(t)
	// This only fills the cache; the scripts judge what the command does.
	warmUp := exec.Command(hostProgram("go"), "--version")
	warmUp.Env = []string{testbed.CacheSetting()}
	_ = warmUp.Run()

	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			t.Parallel()
			compareHosts(t, script)
		})
	}
}

func compareHosts(t *testing.T, script string) {
	dir := realTempDir(t)
	script = adapted(t, script, dir)
	today := dateAwayFromMidnight()
	var runs []*scriptRun
	for _, host := range []string{"go", "node"} {
		passed := t.Run(host, func(t *testing.T) {
			run := &scriptRun{host: host, dir: filepath.Join(dir, "run"), today: today}
			run.play(t, script)
			runs = append(runs, run)
		})
		if !passed {
			return
		}
	}
	if len(runs) < 2 {
		return // skipped, or left out by -run
	}
	if time.Now().UTC().Format(time.DateOnly) != today {
		compareHosts(t, script)
		return
	}
	if changes := difference("go", runs[0].transcript.String(), "node", runs[1].transcript.String()); changes != "" {
		t.Errorf("the hosts answered differently:\n%s", changes)
	}
	if changes := difference("go", runs[0].files.String(), "node", runs[1].files.String()); changes != "" {
		t.Errorf("the hosts left different files:\n%s", changes)
	}
}

func difference(aName, a, bName, b string) string {
	return string(diff.Diff(aName, []byte(a), bName, []byte(b)))
}

// dateAwayFromMidnight waits for the new day if a script might run into it.
func dateAwayFromMidnight() string {
	const day, margin = 24 * time.Hour, 2 * time.Minute
	if left := time.Until(time.Now().Truncate(day).Add(day)); left < margin {
		time.Sleep(left + time.Second)
	}
	return time.Now().UTC().Format(time.DateOnly)
}

const conditionsAndNegation = `^\s*(?:\[[^\]]*\]\s+)*(?:!\s+)?`

var (
	execPocketto = regexp.MustCompile(`(` + conditionsAndNegation + `)exec\s+(pocketto(?:\s|$))`)
	lengthInPath = regexp.MustCompile(`(` + conditionsAndNegation + `(?:json(?:\s+-file\s+\S+)?|capture\s+\S+)\s+[^\s'#]*)#`)
	inBackground = regexp.MustCompile(`\s&(\w+&)?\s*$`)
)

// adapted copies a script with two changes. "exec pocketto" becomes our own
// command, because testscript's exec cannot be observed, and the # of a JSON
// path is quoted, because it would start a comment.
func adapted(t *testing.T, script, dir string) string {
	archive, err := txtar.ParseFile(script)
	check(t, err)
	var commands []byte
	for line := range strings.Lines(string(archive.Comment)) {
		if !inBackground.MatchString(line) {
			line = execPocketto.ReplaceAllString(line, "$1$2")
		}
		commands = append(commands, lengthInPath.ReplaceAllString(line, "$1'#'")...)
	}
	archive.Comment = commands
	path := filepath.Join(dir, filepath.Base(script))
	check(t, os.WriteFile(path, txtar.Format(archive), 0o644))
	return path
}

// scriptRun is one script on one host.
type scriptRun struct {
	host, dir, today string
	transcript       strings.Builder
	files            tree
}

func (r *scriptRun) play(t *testing.T, script string) {
	defer func() { check(t, removeTree(r.dir)) }()
	for _, name := range []string{"bin", "other", "home/.config", "tmp", "work"} {
		check(t, os.MkdirAll(r.path(name), 0o755))
	}
	check(t, os.Symlink(hostProgram(r.host), r.path("bin/pocketto")))
	check(t, os.Symlink(hostProgram(otherHost[r.host]), r.path("other/pocketto")))

	var work string
	testscript.RunT(inTurn{t}, testscript.Params{
		Files:       []string{script},
		WorkdirRoot: r.path("work"),
		Cmds:        r.commands(),
		Condition:   r.condition,
		Setup: func(env *testscript.Env) error {
			work = env.WorkDir
			env.Vars = append(env.Vars, r.environment()...)
			return os.Remove(filepath.Join(work, ".tmp"))
		},
	})
	var err error
	r.files, err = readTree(work)
	check(t, err)
}

func (r *scriptRun) path(name string) string { return filepath.Join(r.dir, name) }

func (r *scriptRun) environment() []string {
	return []string{
		"PATH=" + r.path("bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + r.path("home"),
		"XDG_CONFIG_HOME=" + r.path("home/.config"),
		"TMPDIR=" + r.path("tmp"),
		"TZ=UTC",
		"TODAY=" + r.today,
		"POCKETTO_LIFECYCLE_NOW=" + reviewTime,
		testbed.CacheSetting(),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + r.dir,
		"GIT_TERMINAL_PROMPT=0",
		"GIT_DEFAULT_HASH=sha1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=" + commitTime,
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=" + commitTime,
		"GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
		// Maintenance in the background would race with the removal of $WORK.
		"GIT_CONFIG_KEY_1=maintenance.auto", "GIT_CONFIG_VALUE_1=false",
	}
}

func (r *scriptRun) condition(name string) (bool, error) {
	switch name {
	case "go", "node":
		return name == r.host, nil
	case "root":
		return os.Geteuid() == 0, nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

// inTurn makes testscript finish a script before it returns.
type inTurn struct{ *testing.T }

func (inTurn) Parallel()                                 {}
func (inTurn) Verbose() bool                             { return testing.Verbose() }
func (t inTurn) Run(_ string, script func(testscript.T)) { script(t) }
