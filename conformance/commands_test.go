package conformance

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"
)

type command = func(ts *testscript.TestScript, negated bool, args []string)

// commands are documented in the package comment.
func (r *scriptRun) commands() map[string]command {
	return map[string]command{
		"pocketto":  r.pocketto,
		"other":     r.other,
		"json":      assertJSON,
		"refused":   helper("refused CODE args...", 1, 1000, r.refused),
		"capture":   helper("capture VAR path", 2, 2, capture),
		"project":   helper("project", 0, 0, r.project),
		"commit":    helper("commit VAR file [text]", 2, 3, r.commit),
		"rev":       helper("rev VAR revision", 2, 2, r.rev),
		"write":     helper("write file text", 2, 2, write),
		"replace":   helper("replace file old new", 3, 3, replace),
		"verdict":   helper("verdict plan_dir task sha [overall]", 3, 4, verdict),
		"phasepass": helper("phasepass plan_dir order [status]", 2, 3, phasePass),
	}
}

// helper makes a command that cannot be negated.
func helper(usage string, fewest, most int, run func(*testscript.TestScript, []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < fewest || len(args) > most {
			ts.Fatalf("usage: %s", usage)
		}
		run(ts, args)
	}
}

func optional(args []string, i int, otherwise string) string {
	if i < len(args) {
		return args[i]
	}
	return otherwise
}

func (r *scriptRun) pocketto(ts *testscript.TestScript, negated bool, args []string) {
	if status := r.record(ts, args); (status != 0) != negated {
		ts.Fatalf("unexpected exit status %d", status)
	}
}

func (r *scriptRun) other(ts *testscript.TestScript, negated bool, args []string) {
	path := ts.Getenv("PATH")
	defer ts.Setenv("PATH", path)
	ts.Setenv("PATH", r.path("other")+string(os.PathListSeparator)+path)
	r.pocketto(ts, negated, args)
}

func (r *scriptRun) refused(ts *testscript.TestScript, args []string) {
	files := func() string {
		found, err := readTree(ts.Getenv("WORK"))
		ts.Check(err)
		return found.withoutDirectories().String()
	}
	before := files()
	if status := r.record(ts, slices.Concat(args[1:], []string{"--json"})); status != 1 {
		ts.Fatalf("exit status %d, want 1", status)
	}
	assertJSON(ts, false, []string{"error.code", args[0]})
	if ts.ReadFile("stderr") != "" {
		ts.Fatalf("the refusal wrote to stderr")
	}
	if changes := difference("before", before, "after", files()); changes != "" {
		ts.Fatalf("the refusal changed files:\n%s", changes)
	}
}

// record runs pocketto, adds it to the transcript and returns its exit status.
func (r *scriptRun) record(ts *testscript.TestScript, args []string) int {
	if len(args) > 0 && inBackground.MatchString(" "+args[len(args)-1]) {
		ts.Fatalf("write `exec pocketto ... &` to run in the background")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec("pocketto", args...); errors.As(err, &exit) && exit.Exited() {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	fmt.Fprintf(&r.transcript, "> pocketto %q\n[exit status %d]\n[stdout]\n%s\n[stderr]\n%s\n",
		args, status, ts.ReadFile("stdout"), ts.ReadFile("stderr"))
	return status
}
