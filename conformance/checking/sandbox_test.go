package checking

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
	"pocketto/host"
)

func TestASandboxedCheckReadsNothingOutside(t *testing.T) {
	testbed.Long(t)
	const secret = "### Task 1b: a secret"
	p, _ := running(t, "T1")
	p.Write("../outside/secret.md", secret)
	p.Write("docs/pocket/plans/climbs/execution-plan.md", strings.Replace(p.Read(planFile), specFile, "../outside/secret.md", 1))
	for _, name := range []string{"linked", "piped"} {
		must(t, os.Mkdir(p.Path("docs/pocket/plans/"+name), 0o777))
	}
	must(t, os.Symlink("../../../../../outside/secret.md", p.Path("docs/pocket/plans/linked/execution-plan.md")))
	must(t, exec.Command("mkfifo", p.Path("docs/pocket/plans/piped/execution-plan.md")).Run())
	if !strings.Contains(text(p), secret) {
		t.Fatal("the link does not lead to the secret")
	}
	sandbox, err := host.New(context.Background(), host.Options{Sandbox: &host.Sandbox{}})
	must(t, err)
	defer func() { must(t, sandbox.Close(context.Background())) }()
	result, err := sandbox.Run(context.Background(), host.Request{Args: []string{"check", "--sandbox"}, Dir: p.Dir})
	must(t, err)
	for _, want := range []string{
		"linked/execution-plan.md: cannot read: permission denied [unreadable]", "piped/execution-plan.md: cannot read this: it is not a regular file",
		"[spec-path]", "Skipped verdict-stale, cannot-verify", "Checked 4 plans and 1 spec: 2 errors, 1 warning.",
	} {
		if !strings.Contains(result.Stdout, want) || strings.Contains(result.Stdout, secret) {
			t.Errorf("want %q and no secret in:\n%s%s", want, result.Stdout, result.Stderr)
		}
	}
	result, err = sandbox.Run(context.Background(), host.Request{Args: []string{"check", "--sandbox"}, Dir: p.Path("docs/pocket/plans")})
	if must(t, err); !strings.Contains(result.Stderr, "from the project's root") {
		t.Errorf("below the project it printed:\n%s%s", result.Stdout, result.Stderr)
	}
}

func TestTheNodeCommandLineRefusesTheSandbox(t *testing.T) {
	output, err := exec.Command("node", "../../pi-extension/cli.js", "check", "--sandbox", "--json").Output()
	if err == nil || !strings.Contains(string(output), `"code":"SANDBOX_UNAVAILABLE"`) {
		t.Errorf("it ended with %v and printed %s", err, output)
	}
}
