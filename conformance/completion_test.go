package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
)

// Each script completes $LINE as its shell would. zsh completes only in its
// line editor, so there the functions that reach the editor are stood in for.
var completing = map[string]string{
	"bash": `eval "$(pocketto completion bash)"; COMP_WORDS=($LINE); [[ $LINE = *' ' ]] && COMP_WORDS+=('')
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pocketto; echo "${COMPREPLY[@]:-notes.md}"`,
	"zsh": `compdef() { :; }; compadd() { print -rl -- "${(@P)2}"; }; _files() { print notes.md; }
		eval "$(pocketto completion zsh)"; words=("${(@s: :)LINE}"); CURRENT=$#words; _pocketto`,
	"fish": `pocketto completion fish | source; complete -C "$LINE"`,
}

func TestCompletionInEachShell(t *testing.T) {
	t.Parallel()
	buildGoHost(t)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "notes.md"), nil, 0o666))
	for shell, script := range completing {
		t.Run(shell, func(t *testing.T) {
			testbed.Need(t, shell)
			path := built(".") + ":" + os.Getenv("PATH")
			for line, want := range map[string]string{
				"pocketto stru":                   "structure",
				"pocketto --contract 3 log rel":   "relink",
				"pocketto log update p i.md --co": "--contract --correction",
				"pocketto meta ":                  "get set",
				"pocketto structure no":           "notes.md",
			} {
				env := []string{"PATH=" + path, "HOME=" + t.TempDir(), "LINE=" + line, testbed.CacheSetting()}
				got := strings.Fields(runIn(t, dir, env, shell, "-c", script))
				if slices.Sort(got); strings.Join(got, " ") != want {
					t.Errorf("%q completes to %q, want %q", line, got, want)
				}
			}
		})
	}
}
