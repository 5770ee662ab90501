package conformance

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/conformance/testbed"
)

const mergeCommand = " worktree merge " + pipeline.PlanDir + " T1"

// beforeAMerge runs a test on each host's command line, in a project whose T1 has passed in its worktree.
func beforeAMerge(t *testing.T, test func(t *testing.T, p *native.Project, pocketto string)) {
	testbed.OnlyOn(t, "linux") // the terminal comes from util-linux's script
	testbed.Need(t, "script")
	t.Parallel()
	buildGoHost(t)
	for name, pocketto := range map[string]string{
		"go": "'" + hostProgram("go") + "'", "node": "node '" + filepath.Join(root, "pi-extension", "cli.js") + "'",
	} {
		t.Run(name, func(t *testing.T) {
			p := &pipeline.Team{Project: native.New(t), Tasks: []pipeline.Task{{}, {}}}
			p.WritePlan()
			p.Init()
			p.Must("structure", pipeline.PlanDir+"/execution-plan.md")
			p.Must("log", "init", pipeline.PlanDir)
			p.Must("worktree", "open", pipeline.PlanDir, "T1")
			p.In(".worktree/T1").Commit(pipeline.File("T1"), "try good\n")
			p.Must("verify", pipeline.PlanDir, "T1")
			p.Pass(pipeline.PlanDir, "T1")
			test(t, p.Project, pocketto)
		})
	}
}

// onTerminal runs a command on a terminal of its own, and types the answer once the prompt shows.
func onTerminal(t *testing.T, p *native.Project, command, prompt, answer string) (screen string, err error) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "script", "--quiet", "--return", "--command", command, "/dev/null")
	// With a display, ssh-keygen prefers a dialog unless its input is the terminal.
	cmd.Dir, cmd.Env = p.Dir, append([]string{testbed.CacheSetting(), "DISPLAY=none", "SSH_ASKPASS=false"}, p.Env...)
	keyboard, err := cmd.StdinPipe()
	check(t, err)
	output, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	for reader := bufio.NewReader(output); ; {
		letter, _, err := reader.ReadRune()
		if err != nil {
			return screen, cmd.Wait()
		}
		if screen += string(letter); strings.HasSuffix(screen, prompt) {
			_, err = io.WriteString(keyboard, answer)
			check(t, err)
		}
	}
}

func writeHook(t *testing.T, p *native.Project, script string) {
	const hook = ".git/hooks/pre-merge-commit"
	p.Write(hook, "#!/bin/sh\n"+script+"\n")
	check(t, os.Chmod(p.Path(hook), 0o777))
}

func TestSigningAsksForThePassphraseOnATerminal(t *testing.T) {
	testbed.Need(t, "ssh-keygen")
	beforeAMerge(t, func(t *testing.T, p *native.Project, pocketto string) {
		key := p.Path("../key")
		check(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", "sesame", "-f", key).Run())
		p.Git("config", "gpg.format", "ssh")
		p.Git("config", "user.signingKey", key)
		p.Git("config", "commit.gpgSign", "true")
		writeHook(t, p, "echo checked > /dev/stderr")
		screen, _ := onTerminal(t, p, pocketto+mergeCommand+" | cat", "passphrase", "sesame\n")
		if commit := p.Git("cat-file", "commit", "HEAD"); !strings.Contains(commit, "SSH SIGNATURE") {
			t.Errorf("HEAD is no signed merge:\n%s\n%s", commit, screen)
		}
	})
}

func TestAMergeIsRepeatedAfterCtrlCInAHook(t *testing.T) {
	beforeAMerge(t, func(t *testing.T, p *native.Project, pocketto string) {
		writeHook(t, p, "echo checking > /dev/tty; exec sleep 600")
		screen, err := onTerminal(t, p, "exec "+pocketto+mergeCommand, "checking", "\x03")
		if err == nil || !strings.Contains(screen, "checking") {
			t.Fatalf("the merge was not interrupted:\n%s", screen)
		}
		writeHook(t, p, "true")
		p.Must(strings.Fields(mergeCommand)...)
		if merged := p.Git("rev-parse", "HEAD^2"); merged != p.Git("rev-parse", "task/T1") {
			t.Errorf("HEAD merges %s", merged)
		}
	})
}
