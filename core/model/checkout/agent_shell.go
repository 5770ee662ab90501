package checkout

import (
	"cmp"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/shell"
	"pocketto/core/base/world"
)

// AgentShell is the shell in which the coding agent runs its own commands. Tests and set-up use the
// same one, so that what worked for the implementer works for us.
type AgentShell struct {
	Program string
	Prefix  string // shell text that runs before each command
	IsPlain bool   // there is no bash, so it is sh
	Keep    int    // bytes of the end of the output, if more than the usual
}

// FindAgentShell takes the shell that the agent's settings name, or else bash, or else sh.
func FindAgentShell(w *world.World) (AgentShell, error) {
	found := AgentShell{Program: w.Env("POCKETTO_SHELL"), Prefix: w.Env("POCKETTO_SHELL_PREFIX")}
	if found.Program != "" {
		return found, nil
	}
	for _, candidate := range bashCandidates(w) {
		if info, _ := w.Stat(candidate); info.IsFile() {
			found.Program = candidate
			return found, nil
		}
	}
	if w.Windows {
		return found, diag.Fail("SHELL_NOT_FOUND", "commands run under Git Bash, which was not found").
			Remedy("install Git for Windows, or set POCKETTO_SHELL to its bin/bash.exe")
	}
	found.Program, found.IsPlain = "sh", true
	return found, nil
}

// On Windows the bash on PATH usually starts WSL, another system with other tools. Git Bash is found from git's folder.
func bashCandidates(w *world.World) []string {
	var candidates []string
	if !w.Windows {
		for _, dir := range w.SearchPath() {
			candidates = append(candidates, world.Join(dir, "bash"))
		}
		return candidates
	}
	if chosen := w.Env("CLAUDE_CODE_GIT_BASH_PATH"); chosen != "" {
		candidates = append(candidates, w.Abs(chosen))
	}
	for _, dir := range w.SearchPath() {
		if info, _ := w.Stat(world.Join(dir, "git.exe")); info.IsFile() {
			// git.exe is in cmd, bin or mingw64/bin.
			candidates = append(candidates, world.Join(dir, "../bin/bash.exe"), world.Join(dir, "../../bin/bash.exe"))
		}
	}
	return append(candidates, world.Join(w.Abs(cmp.Or(w.Env("ProgramFiles"), "C:/Program Files")), "Git/bin/bash.exe"))
}

// keptOutput is how much of a command's output is shown, from its end.
const keptOutput = 4096

// Run runs a script. Its two streams arrive as Stdout, and what it writes to shell.ReportDescriptor as Stderr.
func (a AgentShell) Run(w *world.World, dir, script string, timeout time.Duration) (world.Outcome, error) {
	// Git Bash cuts and splits a long argument, and a variable arrives whole.
	const variable = "POCKETTO_SCRIPT"
	script = "unset " + variable + "; exec " + shell.ReportDescriptor + ">&2 2>&1; " + a.prefixLine() + script
	outcome, err := w.Run(world.Program{
		Argv: []string{a.Program, "-c", `eval "$` + variable + `"`},
		Env:  append([]string{variable + "=" + script}, git.Unbound...),
		Dir:  dir, Timeout: timeout, Limit: max(a.Keep, keptOutput), Tail: true,
	})
	if world.Is(err, world.NotFound) {
		return outcome, diag.Fail("SHELL_NOT_FOUND", "commands run under %s, which was not found", a.Program).
			Remedy("install bash, or correct the shell's path in the agent's settings or POCKETTO_SHELL")
	}
	return outcome, err
}

func (a AgentShell) prefixLine() string {
	if a.Prefix == "" {
		return ""
	}
	// A prefix that ends the shell must not pass for a command that succeeded.
	return "trap 'exit 1' EXIT\n" + a.Prefix + "\ntrap - EXIT; "
}
