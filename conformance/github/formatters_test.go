package github

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTheRegistrationPassesPrettierInAnyStyle(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	s.must("enterprise", "install")
	s.must("mode", "init", "--enterprise", "true", "--branch-strategy", "branch", "--create-pr", "true")
	program, err := filepath.Abs("../tools/node_modules/.bin/prettier")
	must(t, err)
	check := exec.Command(program, "--check", "--use-tabs", "--prose-wrap", "always", ".pocket", "AGENTS.md")
	check.Dir, check.Env = s.Dir, s.Env
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%s", output)
	}
}
