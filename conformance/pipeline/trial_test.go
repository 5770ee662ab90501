package pipeline

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/host"
)

const needsNew = "grep -q new src/a.txt"

var oldCode = map[string]string{"src/a.txt": "old\n", "test/a.sh": needsNew + "\n"}

func failing(command string) Task {
	return Task{Steps: "1. Run test — verify FAIL: `" + command + "`", Files: "src/, test/"}
}

func (f fixture) commitAll(files map[string]string) {
	for name, text := range files {
		f.Write(name, text)
	}
	f.Git("add", "--all", "--", ".", ":!docs")
	f.Git("commit", "--quiet", "-m", "Work")
}

// tries verifies T1, whose trial must come to this and leave its tree as the commit has it.
func (f fixture) tries(result string, reason ...string) {
	f.t.Helper()
	run := f.Must("verify", PlanDir, "T1")
	if run.Child("trial").Text("result") != result {
		f.t.Fatalf("want %s, got %s", result, jsondoc.Pretty(run))
	}
	f.has(run.Child("trial").Text("reason"), reason...)
	f.is(f.In(run.Text("dir")).Git("status", "--porcelain", "--", ".", ":!docs"), `""`)
}

// verifyAnd calls meanwhile just before the first command that is run without the change.
func (f fixture) verifyAnd(tree string, meanwhile func()) string {
	done := false
	result := f.Call(host.Request{Args: []string{"verify", PlanDir, "T1"}}, func(real world.Host, _ []string) world.Host {
		return func(call ...string) []string {
			isTest := call[0] == "run" && !slices.Contains(call, "git")
			if isTest && !done && content(f.In(tree), "src/a.txt") == "old\n" {
				done = true
				meanwhile()
			}
			return real(call...)
		}
	})
	f.is(done, "true")
	return result.Stdout + result.Stderr
}

func TestWhatATrialComesTo(t *testing.T) {
	newCode := map[string]string{"src/a.txt": "new\n"}
	const rust = "fn a() {}\n#[cfg(test)]\nmod tests {}\n"
	for name, c := range map[string]struct {
		task           Task
		change         map[string]string
		result, reason string
	}{
		"a real test": {failing("sh test/a.sh"), newCode, "proved", ""},
		"a vacuous test": {
			failing("sh test/a.sh"), map[string]string{"src/a.txt": "new", "test/a.sh": "true"}, "passes-without", "",
		},
		"only tests": {failing("sh test/a.sh"), map[string]string{"test/a.sh": "true"}, "not-tried", "only tests"},
		"no-tdd": {
			Task{Name: "Part [prereq] [no-tdd]", Steps: failing("true").Steps}, newCode, "not-tried", "[no-tdd]",
		},
		"a lost program": {failing(needsNew + " || no-such-program"), newCode, "not-tried", "lacks a program"},
		"a timeout":      {failing(needsNew + " || exit 124"), newCode, "not-tried", "was stopped"},
		"a test as code": {
			failing("sh src/check.sh"), map[string]string{"src/check.sh": "true"}, "not-tried", "code or test",
		},
		"tests in the code": {failing("test -f src/lib.rs"), map[string]string{"src/lib.rs": rust}, "not-tried", "both code"},
		"a manifest stays": {
			failing("test -f package.json"), map[string]string{"package.json": "{}", "src/a.txt": "new"}, "passes-without", "",
		},
		"only the marked step counts": {
			Task{Steps: failing("true").Steps + "\n2. Verify: `sh test/a.sh`"}, newCode, "passes-without", "",
		},
		"a declared test stays": {
			Task{Steps: failing("sh probe.sh").Steps + "\n\nTest: `probe.sh`"},
			map[string]string{"src/a.txt": "new", "probe.sh": needsNew}, "proved", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := startIn(t, ".", oldCode, c.task)
			f.commitAll(c.change)
			f.tries(c.result, c.reason)
		})
	}
}

func TestEveryKindOfChangeIsTakenOutAndPutBack(t *testing.T) {
	const look = `find src \( -type f -o -type l \) | sort | xargs ls -ld | awk '{print substr($1, 1, 4), $5, $9}'`
	f := startIn(t, ".", map[string]string{
		"src/gone": "1", "src/renamed": "22", "src/mode": "333", "src/to-link": "4444", "src/to-folder": "55555",
		"src/to-file/inner": "666666", "src/untracked": "mine", "test/look.sh": look, ".gitattributes": "*.txt eol=crlf\n",
	}, failing("sh test/look.sh > ../seen; test -f src/new/deep.txt"))
	f.Write("../seen", "")
	f.Git("-c", "alias.look=!sh test/look.sh > ../seen", "look")
	before := f.Read("../seen")
	f.Git("rm", "--quiet", "-r", "src/gone", "src/to-link", "src/to-folder", "src/to-file")
	f.Git("rm", "--quiet", "--cached", "src/untracked")
	f.Git("mv", "src/renamed", "src/[moved]")
	f.must(os.Chmod(f.Path("src/mode"), 0o755))
	f.must(os.Symlink("mode", f.Path("src/to-link")))
	f.commitAll(map[string]string{
		"src/to-folder/inner": "7", "src/to-file": "8", "src/new/deep.txt": "9\r\n", ".gitignore": "untracked\n",
	})
	f.tries("proved")
	f.is(f.Read("../seen"), jsondoc.Compact(before))
	f.is(f.Read("src/untracked"), `"mine"`)
}

func TestATrialTakesOutEveryRoundButNotWhatCameFromMain(t *testing.T) {
	const lines = "1\n2\n3\n4\n5\n"
	f := startIn(t, ".", map[string]string{"src/a.txt": "old\n" + lines + "end\n"},
		failing("cp src/a.txt ../../../seen; "+needsNew), Task{})
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	tree := f.In(firstTree)
	tree.Commit("src/a.txt", "new\n"+lines+"end\n")
	pulled := f.Commit("src/a.txt", "old\n"+lines+"main\n")
	f.Git("update-ref", "refs/remotes/origin/main", pulled)
	tree.Git("merge", "--quiet", "--no-edit", pulled)
	tree.Commit("src/b.txt", "a fix\n")
	f.tries("proved")
	f.is(f.Read("../seen"), jsondoc.Compact("old\n"+lines+"main\n"))
}

func TestOnlyTheFocusedCommandIsTriedAndAFinishedTaskIsNotTriedAgain(t *testing.T) {
	f := startIn(t, ".", oldCode, Task{
		Steps: "1. Verify: `echo suite >> ../runs`\n2. Verify: `echo own >> ../runs; sh test/b.sh`", Files: "src/, test/",
	})
	f.commitAll(map[string]string{"src/a.txt": "new\n", "test/b.sh": needsNew})
	f.tries("proved")
	f.Must("verify", PlanDir, "T1", "--reuse")
	f.is(f.Read("../runs"), `"suite\nown\nown\n"`)
	f.driver().Take(f.until("audit T1"))
	f.driver().Take(f.until("done T1"))
	f.Write("../runs", "")
	f.tries("proved")
	f.is(f.Read("../runs"), `"suite\nown\n"`)
}

func TestIgnoredBuildOutputFollowsTheCodeBothWays(t *testing.T) {
	testbed.Need(t, "make")
	f := startIn(t, ".", map[string]string{
		"src/a.txt": "old\n", ".gitignore": "dist/\n", "Makefile": "dist/a: src/a.txt\n\tmkdir -p dist; cp $< $@\n",
	}, Task{Steps: "1. Verify: `make`\n2. Run test — verify FAIL: `grep -q new dist/a`", Files: "src/"})
	f.Commit("src/a.txt", "new\n")
	f.tries("proved")
	f.is(f.Read("dist/a"), `"new\n"`)
}

func TestOtherCommandsLeaveARunningTrialAlone(t *testing.T) {
	f := startIn(t, ".", oldCode, failing("sh test/a.sh"))
	f.Commit("src/a.txt", "new\n")
	f.has(f.verifyAnd(".", func() {
		f.offers("verify T1")
		f.is(f.Read("src/a.txt"), `"old\n"`)
	}), "proved: ")
}

func TestAFileThatIsEditedDuringATrialIsKept(t *testing.T) {
	f := startIn(t, ".", oldCode, failing("sh test/a.sh"))
	f.commitAll(map[string]string{"src/a.txt": "new\n", "src/b.txt": "b", "src/c.txt": "c"})
	f.has(f.verifyAnd(".", func() {
		f.Write("src/a.txt", "mine")
		f.Write("src/b.txt", "also mine")
	}), "not tried", "src/a.txt, src/b.txt changed while")
	f.is([]string{f.Read("src/a.txt"), f.Read("src/b.txt"), f.Read("src/c.txt")}, `["mine","also mine","c"]`)
}

func TestTheNextCommandRestoresATrialThatStoppedAtAnyCall(t *testing.T) {
	f := startIn(t, ".", map[string]string{"src/a.txt": "old\n", "src/gone": "x"}, failing(needsNew), Task{})
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	tree := fixture{&Team{Project: f.In(firstTree)}, t}
	tree.Git("rm", "--quiet", "src/gone")
	tree.commitAll(map[string]string{"src/a.txt": "new\n", "src/added": "y"})
	interrupted := 0
	for point, stopped := 0, true; stopped; point++ {
		changes := -1 // counted from the writing of the note
		f.Call(host.Request{Args: []string{"verify", PlanDir, "T1"}}, func(real world.Host, _ []string) world.Host {
			return func(call ...string) []string {
				isNote := call[0] == "replace" && strings.HasSuffix(call[1], "/taken-out")
				if isNote || changes >= 0 && slices.Contains([]string{"run", "remove"}, call[0]) {
					changes++
				}
				if stopped = changes > point; stopped {
					return []string{"aborted", ""}
				}
				return real(call...)
			}
		})
		if tree.Git("status", "--porcelain") != "" {
			interrupted++
		}
		f.In(".worktree/T2").Must("status")
		if left := tree.Git("status", "--porcelain"); left != "" {
			t.Fatalf("after a stop at change %d: %s", point, left)
		}
	}
	f.is(interrupted > 5, "true")
}

func TestLookingForAnInterruptedTrialStartsNoProcess(t *testing.T) {
	f := startIn(t, ".", oldCode, failing("sh test/a.sh"))
	f.Commit("src/a.txt", "new\n")
	f.tries("proved")
	f.Call(host.Request{Args: []string{"mode"}}, func(real world.Host, _ []string) world.Host {
		return func(call ...string) []string {
			if call[0] == "run" {
				t.Errorf("it ran %q", call)
			}
			return real(call...)
		}
	})
}

func TestASubmoduleIsNotTakenOut(t *testing.T) {
	f := startIn(t, ".", oldCode, failing("sh test/a.sh"))
	f.must(os.Mkdir(f.Path("src/inner"), 0o777))
	f.Git("update-index", "--add", "--cacheinfo", "160000,"+f.Git("rev-parse", "HEAD")+",src/inner")
	f.commitAll(map[string]string{"src/a.txt": "new\n"})
	f.tries("not-tried", "the submodule src/inner")
}

func TestAFailureForTheSakeOfOtherWorkIsNoProof(t *testing.T) {
	f := start(t, Task{Steps: failing("grep -q T2 " + sharedFile).Steps}, Task{})
	f.commitAll(map[string]string{File("T1"): "try good\n", sharedFile: "T1\n"})
	f.commitAll(map[string]string{File("T2"): "try good\n", sharedFile: "T1\nT2\n"})
	f.tries("not-tried", "other work has also changed "+sharedFile)
}

func TestACommitOfTheTakenOutTreeIsReported(t *testing.T) {
	f := startIn(t, ".", oldCode, failing("sh test/a.sh"))
	f.Commit("src/a.txt", "new\n")
	f.has(f.verifyAnd(".", func() { f.commitAll(nil) }), "HEAD moved", "src/a.txt changed while")
}
