package gate

import "pocketto/core/base/diag"

// SwitchTo is the command to suggest for changing branch. A plain `git switch` writes over ignored files.
func SwitchTo(shell diag.Shell, branch string) string {
	return shell.Words("git", "switch", branch, "--no-overwrite-ignore")
}
