package pipeline

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/world"
	"pocketto/host"
)

const (
	firstTree  = ".worktree/T1"
	firstShelf = ".git/pocketto/set-aside/2026-03-02-demo/T1/"
)

var mergeFirst = []string{"worktree", "merge", PlanDir, "T1"}

// twoWorktrees starts a plan of two tasks side by side, in a project with these files.
func twoWorktrees(t *testing.T, files map[string]string) fixture {
	t.Helper()
	f := startIn(t, ".", files, Task{}, Task{})
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	return f
}

// passFirst commits T1's own file and all that is staged, and has it tested and passed.
func (f fixture) passFirst() {
	f.t.Helper()
	tree := f.In(firstTree)
	addLine(tree, File("T1"), "try good")
	tree.Git("add", File("T1"))
	tree.Git("commit", "--quiet", "--no-verify", "-m", "Work")
	f.Must("verify", PlanDir, "T1")
	f.Pass(PlanDir, "T1")
}

func stage(tree *native.Project, name, text string) {
	tree.Write(name, text)
	tree.Git("add", "--force", name)
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) gitHook(name, script string) {
	f.t.Helper()
	f.Write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	f.must(os.Chmod(f.Path(".git/hooks/"+name), 0o777))
}

func (f fixture) codeStatus() string {
	return f.Git("status", "--porcelain", "--untracked-files=all", "--", ".", ":!docs", ":!.prettierignore")
}

func TestAMergeReplacesNothingThatGitCannotBringBack(t *testing.T) {
	for name, test := range map[string]struct{ mine, theirs, named string }{
		"a file over a file":             {".env", ".env", ".env"},
		"a file over a folder":           {"data/deep/app.db", "data", "data"},
		"a folder over a file":           {".env", ".env/local", ".env"},
		"a file in an ignored folder":    {"data/app.db", "data/app.db", "data/app.db"},
		"a file over a folder with code": {"lib/.env", "lib", "lib"},
	} {
		t.Run(name, func(t *testing.T) {
			f := twoWorktrees(t, map[string]string{".gitignore": ".env\ndata/\n", "lib/a": "", test.mine: "precious"})
			f.In(firstTree).Git("rm", "--quiet", "lib/a")
			stage(f.In(firstTree), test.theirs, "theirs")
			f.passFirst()
			f.has(f.refused("MERGE_WOULD_OVERWRITE", mergeFirst...), "bring back: "+test.named)
			f.has(f.text("next"), "bring back: "+test.named)
			f.is(f.Read(test.mine), `"precious"`)
			remove(t, f.Path(test.mine))
			f.Must(mergeFirst...)
		})
	}
}

func TestALinkFromSetUpDoesNotReplaceTheFolderThatItLeadsTo(t *testing.T) {
	f := twoWorktrees(t, map[string]string{
		".gitignore": "data/\n", "data/app.db": "rows", setupFile: `{"setup": "ln -s ../../data data"}`,
	})
	f.In(firstTree).Git("add", "-A")
	f.passFirst()
	f.refused("MERGE_WOULD_OVERWRITE", mergeFirst...)
	f.In(firstTree).Git("rm", "--quiet", "-r", "--cached", "data")
	f.passFirst()
	f.finish()
	f.is(f.Read("data/app.db"), `"rows"`)
}

func TestAMergeMayAddBesideIgnoredFiles(t *testing.T) {
	f := twoWorktrees(t, map[string]string{".gitignore": "data/\n", "data/app.db": "rows"})
	stage(f.In(firstTree), "data/.gitkeep", "")
	f.passFirst()
	f.Must(mergeFirst...)
	f.is([]any{f.Read("data/app.db"), f.exists("data/.gitkeep")}, `["rows",true]`)
}

func TestAMergeIsCheckedWhereARenamedFolderWouldCarryItsFiles(t *testing.T) {
	f := twoWorktrees(t, map[string]string{".gitignore": ".env\n", "old/a": "some text\n"})
	stage(f.In(firstTree), "old/.env", "theirs")
	f.passFirst()
	second := f.In(".worktree/T2")
	second.Git("mv", "old", "new")
	second.Git("commit", "--quiet", "-m", "Rename")
	second.Commit(File("T2"), "try good\n")
	f.Must("verify", PlanDir, "T2")
	f.Pass(PlanDir, "T2")
	f.Must("worktree", "merge", PlanDir, "T2")
	f.Write("new/.env", "precious")
	f.has(f.refused("MERGE_WOULD_OVERWRITE", mergeFirst...), "new/.env")
}

func TestAMergeWaitsForADeclaredFileThatIsIgnored(t *testing.T) {
	f := startIn(t, ".", map[string]string{".gitignore": "lib/\n"}, Task{Files: File("T1") + ", src/lib/impl.js"}, Task{})
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	f.passFirst()
	f.In(firstTree).Write("src/lib/impl.js", "code")
	f.has(f.refused("DECLARED_FILE_IGNORED", mergeFirst...), "src/lib/impl.js")
	f.has(f.text("next"), "src/lib/impl.js")
	f.In(firstTree).Git("add", "-f", "src/lib/impl.js")
	f.passFirst()
	f.Must(mergeFirst...)
	f.is(f.Read("src/lib/impl.js"), `"code"`)
}

func TestTheMergePassesCommitlintWhateverTheTasksName(t *testing.T) {
	tools, err := filepath.Abs("../tools/node_modules")
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"Add The API.", "fix(api): Crash \x1b[31mRED\x1b[0m \x1b]0;x\a", strings.Repeat("😀 Long ", 40)}
	for i, name := range names {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			f := start(t, Task{Name: name}, Task{})
			f.Must("worktree", "open", PlanDir, "T1", "T2")
			f.In(firstTree).Git("commit", "--quiet", "--allow-empty", "-m", strings.Repeat("long ", 40))
			f.passFirst()
			f.Git("config", "merge.log", "true")
			lint := fmt.Sprintf("'%s/.bin/commitlint' --cwd '%[1]s/..' --strict -x @commitlint/config-conventional", tools)
			f.gitHook("commit-msg", lint+` < "$1" && touch .git/linted`)
			f.Must(mergeFirst...)
			f.is(f.exists(".git/linted"), "true")
			f.lacks(f.Git("log", "-1", "--format=%B"), "\x1b", "\a")
		})
	}
}

func TestAMergeUnderTheOldSubjectIsStillTheTasks(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	f.Git("merge", "--no-ff", "-m", "Merge T1: Part 1", "task/T1")
	f.is(f.Must(mergeFirst...).Get("doneSha"), `"`+f.Git("rev-parse", "HEAD")+`"`)
	f.finish()
}

func TestNextSaysWhyAHookRejectedTheMerge(t *testing.T) {
	for _, hook := range []string{"pre-merge-commit", "commit-msg"} {
		t.Run(hook, func(t *testing.T) {
			f := twoWorktrees(t, nil)
			f.passFirst()
			f.gitHook(hook, "echo needs a ticket; exit 1")
			f.has(f.refused("GIT_MERGE_FAILED", mergeFirst...), "needs a ticket")
			f.is([]any{f.codeStatus(), f.exists(".git/MERGE_HEAD")}, `["",false]`)
			f.offers("implement T2", "attention T1")
			f.has(f.text("next"), "needs a ticket", "worktree merge")
			f.gitHook(hook, "true")
			f.Must(mergeFirst...)
			f.finish()
		})
	}
}

// atMerge runs `worktree merge` with something else in the place of git's merge.
// If that says so, the call is aborted from there on, as by Ctrl-C.
func (f fixture) atMerge(instead func(merge func() []string) (reply []string, abort bool)) native.Result {
	return f.Call(host.Request{Args: append(mergeFirst, "--json")}, func(real world.Host, _ []string) world.Host {
		aborted := false
		return func(call ...string) (reply []string) {
			if call[0] == "run" && slices.Contains(call, "--no-ff") {
				reply, aborted = instead(func() []string { return real(call...) })
			} else if !aborted || call[0] == "release" || call[0] == "finish" {
				return real(call...)
			}
			if aborted {
				return []string{"aborted", ""}
			}
			return reply
		}
	})
}

func (f fixture) interruptIn(hook string) {
	f.gitHook(hook, "kill $PPID")
	f.atMerge(func(merge func() []string) ([]string, bool) { return merge(), true })
	f.gitHook(hook, "true")
}

func TestAMergeThatWasInterruptedInAHookIsRepeated(t *testing.T) {
	for _, hook := range []string{"pre-merge-commit", "commit-msg", "post-merge"} {
		t.Run(hook, func(t *testing.T) {
			f := twoWorktrees(t, map[string]string{"edited": "old", "gone/file": "x", "becomes-folder": "y"})
			f.In(firstTree).Git("rm", "--quiet", "gone/file", "becomes-folder")
			stage(f.In(firstTree), "edited", "new")
			stage(f.In(firstTree), "becomes-folder/file", "z")
			f.passFirst()
			f.interruptIn(hook)
			f.offers("merge T1")
			f.is(f.Must(mergeFirst...).Get("warnings"), "[]")
			f.is([]any{f.codeStatus(), f.exists(".git/MERGE_HEAD"), f.Read("edited")}, `["",false,"new"]`)
			f.finish()
		})
	}
}

func TestUndoingAMergeLosesNothingThatWasDoneSince(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	f.interruptIn("commit-msg")
	stage(f.Project, "mine.txt", "staged since")
	stage(f.Project, File("T1"), "edited since")
	f.has(f.text(mergeFirst...), "in the merge's way: mine.txt", "may have been edited since it began: "+File("T1"))
	f.is([]any{f.codeStatus(), f.Read(firstShelf + File("T1"))}, `["A  mine.txt","edited since"]`)
}

func TestAMergeThatWroteHalfItsFilesIsRepeated(t *testing.T) {
	for _, killed := range []bool{false, true} {
		t.Run(fmt.Sprint("killed=", killed), func(t *testing.T) {
			f := twoWorktrees(t, map[string]string{".gitignore": "*.bin\n", "edited": "old"})
			stage(f.In(firstTree), "edited", "new")
			stage(f.In(firstTree), "forced.bin", "whole")
			f.passFirst()
			failed := f.atMerge(func(func() []string) ([]string, bool) {
				for _, name := range []string{"edited", "forced.bin", File("T1")} {
					f.Write(name, "n")
				}
				return []string{"", "exited", "2", "", "No space left on device"}, killed
			})
			f.is(failed.Status, "1")
			f.Must(mergeFirst...)
			f.is([]any{f.codeStatus(), f.Read("edited"), f.Read("forced.bin")}, `["","new","whole"]`)
		})
	}
}

func TestTheSwitchThatNextSuggestsReplacesNoIgnoredFile(t *testing.T) {
	t.Parallel()
	f := fixture{stackedChain(native.New(t)), t}
	stage(f.Project, ".env", "committed")
	f.Git("commit", "--quiet", "-m", "Force it")
	f.Git("switch", "--quiet", "main")
	f.Write(".git/info/exclude", ".env\n")
	f.Write(".env", "precious")
	suggested := regexp.MustCompile(`git switch .*`).FindString(f.text("next"))
	shell := exec.Command("sh", "-c", suggested)
	shell.Dir, shell.Env = f.Dir, f.Env
	said, _ := shell.CombinedOutput()
	f.has(string(said), ".env")
	f.is(f.Read(".env"), `"precious"`)
}

func TestAFailedMergeKeepsAnEditThatGitIsToldToOverlook(t *testing.T) {
	for _, flag := range []string{"--assume-unchanged", "--skip-worktree"} {
		t.Run(flag, func(t *testing.T) {
			f := twoWorktrees(t, map[string]string{"settings": "old"})
			stage(f.In(firstTree), "settings", "theirs")
			f.passFirst()
			f.Git("update-index", flag, "settings")
			f.Write("settings", "precious")
			f.has(f.refused("GIT_MERGE_FAILED", mergeFirst...), "settings")
			f.is(f.Read("settings"), `"precious"`)
		})
	}
}

func TestEditsSurviveTheResetWithWhichGitGivesUpOnAFullDisk(t *testing.T) {
	const name = `my "notes"`
	f := twoWorktrees(t, map[string]string{name: "old"})
	f.passFirst()
	f.Write(name, "precious\r\n")
	failed := f.atMerge(func(func() []string) ([]string, bool) {
		f.Git("reset", "--hard")
		return []string{"", "exited", "2", "", "No space left on device"}, false
	})
	f.is([]any{failed.Code, f.Read(name)}, `["GIT_MERGE_FAILED","precious\r\n"]`)
}
