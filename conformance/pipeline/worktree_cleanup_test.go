package pipeline

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/world"
	"pocketto/host"
)

func (f fixture) mergeFirst() {
	f.t.Helper()
	f.passFirst()
	f.Must(mergeFirst...)
}

func (f fixture) cleanFirst() string {
	f.t.Helper()
	said := f.text("worktree", "clean", PlanDir)
	if f.exists(firstTree) {
		f.t.Fatalf("the worktree is still there: %s", said)
	}
	return said
}

// shelved lists the files that were set aside.
func (f fixture) shelved() (names []string) {
	_ = fs.WalkDir(os.DirFS(f.Path(firstShelf)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

func TestCleanUpDiscardsOnlyWhatSetUpOrABuildMade(t *testing.T) {
	f := twoWorktrees(t, map[string]string{
		".gitignore": ".env*\nlib/\ndeps/\ndata/\nnode_modules/\ntarget/\nbuild/\n", ".env": "A=1", ".env.test": "B=1",
		setupFile: `{"copy": [".env", ".env.test"], "setup": "mkdir deps data && touch deps/a data/seed"}`,
	})
	tree := f.In(firstTree)
	for _, name := range []string{".env", "src/lib/impl.js", "data/results", "build/notes.md", "node_modules/a/b.js"} {
		tree.Write(name, "written later")
	}
	for i := range 100 {
		tree.Write(fmt.Sprint("target/", i), "")
	}
	f.mergeFirst()
	f.has(f.cleanFirst(), ".env, build, data, src/lib", firstShelf[:len(firstShelf)-1])
	f.is(f.shelved(), `[".env","build/notes.md","data/results","data/seed","src/lib/impl.js"]`)
	f.is([]any{f.Read(".env"), f.Read(firstShelf + ".env")}, `["A=1","written later"]`)
}

func TestCleanUpSavesRepositoriesThatGitDoesNotShow(t *testing.T) {
	f := twoWorktrees(t, map[string]string{
		".gitignore": "node_modules/\nscratch/\n", "tracked/a": "",
		setupFile: `{"setup": "git init -q tool && git -C tool commit -q --allow-empty -m Start"}`,
	})
	f.mergeFirst()
	commits := map[string]string{}
	for _, name := range []string{"node_modules/fork", "scratch/trial", "tracked", "tool"} {
		f.In(firstTree).Git("init", "--quiet", name)
		inner := f.In(firstTree + "/" + name)
		inner.Git("commit", "--quiet", "--allow-empty", "-m", "In "+name)
		commits[name] = inner.Git("rev-parse", "HEAD")
	}
	f.cleanFirst()
	for name, commit := range commits {
		f.is(f.In(firstShelf+name).Git("rev-parse", "HEAD"), `"`+commit+`"`)
	}
}

func TestAHostThatCannotMoveFilesKeepsTheWorktree(t *testing.T) {
	f := twoWorktrees(t, map[string]string{".gitignore": "*.db\n"})
	f.In(firstTree).Write("app.db", "rows")
	f.mergeFirst()
	clean := func() native.Result {
		request := host.Request{Args: []string{"worktree", "clean", PlanDir}}
		return f.Call(request, func(real world.Host, fields []string) world.Host {
			for i, field := range fields {
				fields[i] = strings.ReplaceAll(field, "offer", "unknown")
			}
			return real
		})
	}
	kept := clean()
	f.has(kept.Stdout+kept.Stderr, "Removed 0", "app.db")
	remove(t, f.Path(firstTree+"/app.db"))
	f.has(clean().Stdout, "Removed 1")
}

func TestCopyKeepsTheExecutableBit(t *testing.T) {
	f := startIn(t, ".", map[string]string{
		".gitignore": "local.*\n", "local.sh": "#!/bin/sh\n", "local.txt": "",
		setupFile: `{"copy": ["local.sh", "local.txt"], "setup": "./local.sh && test ! -x local.txt"}`,
	}, Task{}, Task{})
	f.must(os.Chmod(f.Path("local.sh"), 0o755))
	f.has(f.text("worktree", "open", PlanDir, "T1"), "T1: ran ./local.sh")
}

func TestARenamedProjectGetsItsWorktreesBack(t *testing.T) {
	ways := map[string][]string{"by following next": nil, "by any command": mergeFirst, "with a link": nil}
	ways["pruned, by following next"], ways["pruned, by opening"] = nil, []string{"worktree", "open", PlanDir, "T2"}
	for name, first := range ways {
		t.Run(name, func(t *testing.T) {
			f := twoWorktrees(t, nil)
			f.passFirst()
			f.Write(".worktree/T2/draft.txt", "unfinished")
			renamed := filepath.Join(filepath.Dir(f.Dir), "new name")
			f.must(os.Rename(f.Dir, renamed))
			if name == "with a link" {
				f.must(os.Symlink(renamed, f.Dir))
			}
			f.Dir = renamed
			if strings.HasPrefix(name, "pruned") {
				f.Git("worktree", "prune")
			}
			if first != nil {
				f.Must(first...)
			}
			f.until("implement T2")
			f.is(f.In(".worktree/T2").Git("status", "--porcelain"), `"?? draft.txt"`)
			remove(t, f.Path(".worktree/T2/draft.txt"))
			f.finish()
		})
	}
}

func TestACopiedProjectLeavesTheOriginalsWorktreesAlone(t *testing.T) {
	f := twoWorktrees(t, nil)
	f.passFirst()
	before := f.Git("worktree", "list") + f.Read(firstTree+"/.git")
	f.must(exec.Command("cp", "-Rp", f.Dir, f.Path("../copy")).Run())
	fixture{&Team{Project: f.In("../copy"), Tasks: f.Tasks}, t}.finish()
	f.is(f.Git("worktree", "list")+f.Read(firstTree+"/.git") == before, "true")
}
