package projects

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/git"
)

// gitClaims puts a git first on PATH that reports a version, and rejects one command as git rejects an option.
func gitClaims(t *testing.T, p *native.Project, version, rejected string) {
	real, err := exec.LookPath("git")
	equal(t, err, nil)
	p.Write("../bin/git", "#!/bin/sh\ncase $1 in\n"+
		"--version) echo asked >>'"+p.Path("../asked")+"'; echo 'git version "+version+"' ;;\n"+
		rejected+") echo 'error: unknown option' >&2; exit 129 ;;\n"+
		"*) exec '"+real+"' \"$@\" ;;\nesac\n")
	equal(t, os.Chmod(p.Path("../bin/git"), 0o755), nil)
	p.Env = append([]string{"PATH=" + p.Path("../bin") + ":" + os.Getenv("PATH")}, p.Env[1:]...)
}

func TestAGitThatIsTooOldIsRefusedBeforeWorkStarts(t *testing.T) {
	const planDir = "docs/pocket/plans/2026-03-02-word-tally"
	p := native.New(t)
	equal(t, os.CopyFS(p.Dir, os.DirFS("../../testdata/example")), nil)
	p.Init()
	p.Must("structure", planDir+"/execution-plan.md")

	gitClaims(t, p, "2.25.1", "none")
	equal(t, complaints(t, p.Run("doctor")), "agent warn, git fail")
	refusal := p.Run("log", "init", planDir)
	equal(t, refusal.Code, "GIT_TOO_OLD")
	equal(t, strings.Contains(refusal.Error.Text("message"), "git "+git.Oldest+" or later"), true)
	equal(t, p.Run("verify", planDir, "T1").Code, "NO_LOG")

	gitClaims(t, p, git.Oldest+".0", "none")
	equal(t, complaints(t, p.Run("doctor")), "agent warn")
	p.Must("log", "init", planDir)
	p.Write("../asked", "")
	p.Must("log", "init", planDir)
	p.Must("next")
	p.Must("packet", planDir, "T1")
	equal(t, p.Read("../asked"), "")

	// The plan moves to another machine.
	gitClaims(t, p, "2.25.1", "cat-file")
	equal(t, p.Run("review", "record", planDir, "T1", "--no-findings").Code, "GIT_TOO_OLD")
	gitClaims(t, p, "2.50.0", "cat-file")
	equal(t, p.Run("review", "record", planDir, "T1", "--no-findings").Code, "GIT_ERROR")
}
