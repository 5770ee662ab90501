package projects

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
)

// strays are .git folders that git passes over, as their files.
var strays = map[string]map[string]string{
	"empty":           {},
	"only hooks":      {"hooks/pre-commit": ""},
	"only HEAD":       {"HEAD": "ref: refs/heads/main\n"},
	"no refs":         {"HEAD": "ref: refs/heads/main\n", "objects/keep": ""},
	"HEAD is garbage": {"HEAD": "main\n", "objects/keep": "", "refs/keep": ""},
}

func plant(t *testing.T, p *native.Project, dir string, files map[string]string) {
	story.Check(t, os.MkdirAll(p.Path(dir+"/.git"), 0o777))
	for name, text := range files {
		p.Write(dir+"/.git/"+name, text)
	}
}

// rootIs checks where `new` writes, and that git takes the same folder for the top, or none.
func rootIs(t *testing.T, p *native.Project, want string, inRepository bool) {
	t.Helper()
	ask := exec.Command("git", "rev-parse", "--show-toplevel")
	ask.Dir, ask.Env = p.Dir, p.Env
	top, _ := ask.Output()
	equal(t, strings.TrimSpace(string(top)) == want, inRepository)
	p.Must("new", "learning", "loops")
	written, err := os.ReadDir(want + "/docs/pocket/learning")
	story.Check(t, err)
	equal(t, len(written), 1)
}

func TestAStrayGitFolderIsNoRepository(t *testing.T) {
	for name, files := range strays {
		t.Run(name+" above the project", func(t *testing.T) {
			p := native.New(t)
			plant(t, p, ".", files)
			p.Write("AGENTS.md", profile)
			p.Write("app/main.c", "")
			equal(t, p.In("app").Must("edu").Bool("education"), false)
			rootIs(t, p.In("app"), p.Path("app"), false)
		})
		t.Run(name+" inside the project", func(t *testing.T) {
			p := native.New(t)
			p.Write("AGENTS.md", profile)
			p.Init()
			plant(t, p, "src", files)
			equal(t, p.In("src").Must("edu").Bool("education"), true)
			rootIs(t, p.In("src"), p.Dir, true)
		})
	}
}

func TestTheTopIsTheOneThatGitFinds(t *testing.T) {
	p := native.New(t)
	p.Write("app/main.c", "")
	p.Init()
	p.Git("worktree", "add", "--quiet", "--detach", "../linked")
	rootIs(t, p.In("../linked/app"), p.Path("../linked"), true)
	story.SetEnv(p, "GIT_CEILING_DIRECTORIES", p.Dir)
	rootIs(t, p.In("app"), p.Path("app"), false)
}

func TestABrokenGitFileIsNamedAndNothingIsWritten(t *testing.T) {
	for _, text := range []string{"", "notes\n", "gitdir: gone\n", "gitdir: app\n"} {
		p := native.New(t)
		p.Write(".git", text)
		p.Write("app/main.c", "")
		result := p.In("app").Run("new", "learning", "loops")
		equal(t, result.Code, "NOT_A_REPOSITORY")
		equal(t, strings.Contains(result.Stdout, "/.git"), true)
		for _, dir := range []string{"docs", "app/docs"} {
			_, err := os.Stat(p.Path(dir))
			equal(t, os.IsNotExist(err), true)
		}
	}
}
