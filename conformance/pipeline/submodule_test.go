package pipeline

import (
	"testing"

	"pocketto/conformance/native"
)

func library(beside *native.Project, name string) *native.Project {
	repository := beside.In("../" + name)
	repository.Write("file", name)
	repository.Write(".gitignore", "*.local\n")
	repository.Init()
	return repository
}

func addSubmodule(outer, inner *native.Project, path string) {
	outer.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner.Dir, path)
}

// withSubmodules opens worktrees in a project that has sub, sub/inner, and
// plain, which is in no .gitmodules. Their origins are gone, as when offline.
func withSubmodules(t *testing.T) fixture {
	t.Parallel()
	f := fixture{&Team{Project: native.New(t), Tasks: []Task{{}, {}}}, t}
	sub, inner := library(f.Project, "sub"), library(f.Project, "inner")
	addSubmodule(sub, inner, "inner")
	sub.Git("commit", "--quiet", "-m", "Add inner")
	library(f.Project, "work/plain")
	f.WritePlan()
	f.Init()
	addSubmodule(f.Project, sub, "sub")
	f.Git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive", "sub")
	f.Git("config", "submodule.sub.ignore", "all")
	f.Git("commit", "--quiet", "-m", "Add sub")
	remove(t, sub.Dir)
	remove(t, inner.Dir)
	f.Must("structure", PlanDir+"/execution-plan.md")
	f.Must("log", "init", PlanDir)
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	return f
}

func TestSubmodulesGoOutToAWorktreeAndTheirCommitsComeBack(t *testing.T) {
	f := withSubmodules(t)
	tree := f.In(firstTree)
	f.is([]any{tree.Read("sub/file"), tree.Read("sub/inner/file")}, `["sub","inner"]`)
	f.is(tree.Read("plain/file"), `"work/plain"`)
	f.is(tree.In("sub").Git("remote", "get-url", "origin"), `"`+f.Path("../sub")+`"`)
	tree.In("sub/inner").Commit("file", "new inner")
	tree.In("sub").Git("commit", "--quiet", "-am", "Move inner")
	tree.In("plain").Commit("file", "new plain")
	tree.Git("update-index", "sub", "plain")
	f.mergeFirst()
	f.finish()
	f.is([]any{f.Read("sub/inner/file"), f.Read("plain/file"), f.shelved()}, `["new inner","new plain",[]]`)
	f.is(f.Git("status", "--porcelain", "--ignore-submodules=none", "sub", "plain"), `""`)
}

func TestCleanUpSavesWhatNoMergeTookFromASubmodule(t *testing.T) {
	f := withSubmodules(t)
	f.mergeFirst()
	sub := f.In(firstTree + "/sub")
	recorded := sub.Git("rev-parse", "HEAD")
	f.Write(firstTree+"/plain/file", "uncommitted")
	f.has(f.text("worktree", "clean", PlanDir), "Removed 0", "uncommitted changes: plain")
	f.In(firstTree+"/plain").Git("restore", "file")
	left := sub.Commit("file", "left behind")
	sub.Git("checkout", "--quiet", recorded)
	sub.Write("file", "edited, where git is told not to look")
	sub.Write("inner/notes.local", "mine")
	f.has(f.cleanFirst(), left, "sub/inner/notes.local")
	f.In("sub").Git("gc", "--quiet", "--prune=now")
	f.is([]any{f.In("sub").Git("show", left+":file"), f.shelved()}, `["left behind",["sub/file","sub/inner/notes.local"]]`)
}

func TestASubmoduleThatATaskAddsReachesTheMainCheckout(t *testing.T) {
	f := twoWorktrees(t, nil)
	addSubmodule(f.In(firstTree), library(f.Project, "new"), "vendor/new")
	f.In(firstTree+"/vendor/new").Commit("file", "never pushed")
	f.In(firstTree).Git("add", "vendor/new")
	f.mergeFirst()
	f.cleanFirst()
	f.is([]any{f.Read("vendor/new/file"), f.codeStatus()}, `["never pushed",""]`)
}

func TestASubmodulesCommitsOutliveADeletedWorktreeFolder(t *testing.T) {
	f := twoWorktrees(t, nil)
	addSubmodule(f.In(firstTree), library(f.Project, "new"), "new")
	commit := f.In(firstTree+"/new").Commit("file", "never pushed")
	remove(t, f.Path(firstTree))
	f.has(f.text("worktree", "open", PlanDir, "T1"), "had submodules")
	f.is(f.Git("--git-dir", firstShelf+"modules/new", "--work-tree", ".", "show", commit+":file"), `"never pushed"`)
}

func TestANewSubmoduleReplacesNoIgnoredFile(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.Write(".git/info/exclude", ".worktree/\n/tool\n")
	f.Write("tool", "precious")
	library(f.Project, "work/"+firstTree+"/tool")
	f.In(firstTree).Git("add", "--force", "tool")
	f.passFirst()
	f.has(f.refused("MERGE_WOULD_OVERWRITE", mergeFirst...), "bring back: tool")
}

func TestTwoTasksThatChangeOneSubmoduleCanResolveIt(t *testing.T) {
	f := withSubmodules(t)
	second := f.In(".worktree/T2")
	theirs := second.In("plain").Commit("second", "")
	second.Git("commit", "--quiet", "-m", "Move plain", "plain")
	second.Commit(File("T2"), "try good\n")
	f.Must("verify", PlanDir, "T2")
	f.Pass(PlanDir, "T2")
	f.Must("worktree", "merge", PlanDir, "T2")
	f.In(firstTree+"/plain").Commit("first", "")
	f.In(firstTree).Git("add", "plain")
	f.passFirst()
	f.is(f.Must(mergeFirst...).Get("conflicts"), `["plain"]`)
	f.is([]any{f.codeStatus(), f.In("plain").Git("rev-parse", "HEAD")}, `["","`+theirs+`"]`)
	f.In(firstTree+"/plain").Git("merge", "--no-edit", theirs)
}

func TestAMergedSubmoduleReplacesNoIgnoredFile(t *testing.T) {
	f := withSubmodules(t)
	f.Write("plain/key.local", "precious")
	stage(f.In(firstTree+"/plain"), "key.local", "theirs")
	f.In(firstTree+"/plain").Git("commit", "--quiet", "-m", "Force it")
	f.In(firstTree).Git("add", "plain")
	f.passFirst()
	f.has(f.text(mergeFirst...), "not at the merged commit", "key.local")
	f.is(f.Read("plain/key.local"), `"precious"`)
}
