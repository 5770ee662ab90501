package pipeline

import (
	"strings"
	"testing"
)

func TestAMergeThatAHookRejectsCanBeMadeByHand(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	f.gitHook("commit-msg", `grep -q APP-1 "$1" || { echo checking; seq 1000 3000; echo needs a ticket; exit 1; }`)
	said := f.text(mergeFirst...)
	first, _, _ := strings.Cut(said, "\n")
	f.lacks(first, "1000", "3000")
	f.has(said, "| needs a ticket\n", "merge --no-ff -m ", " task/T1\n")
	f.has(f.text("next"), "needs a ticket", "merge --no-ff -m ")
	f.Git("merge", "--no-ff", "-m", "APP-1 Merge", "task/T1")
	f.is(f.Must(mergeFirst...).Get("doneSha"), `"`+f.Git("rev-parse", "HEAD")+`"`)
}
