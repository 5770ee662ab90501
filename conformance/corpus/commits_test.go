//go:build corpus

package corpus

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
)

// POCKETTO_COMMITS names a folder with pflag.bundle, whose branches each end in a real commit of spf13/pflag,
// and cases.tsv: branch, upstream commit, what the tests do without the change, test lines removed, command.
func TestRealCommitsCloseWithNoQuestion(t *testing.T) {
	folder := os.Getenv("POCKETTO_COMMITS")
	table, err := os.ReadFile(filepath.Join(folder, "cases.tsv"))
	if err != nil {
		t.Fatalf("set POCKETTO_COMMITS: %v", err)
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	var ordinary, unquestioned int
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		branch, needsChange, removesTests, command := cells[0], cells[2] != "passes", cells[3] != "0", cells[4]
		t.Run(branch, func(t *testing.T) {
			p := native.New(t)
			p.Env = append(p.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "GOFLAGS=-trimpath")
			end := closeCommit(t, p, filepath.Join(folder, "pflag.bundle"), branch, command)
			t.Logf("%s, closed: %t, questions: %.300q", end.Trial, end.Closed, end.Questions)
			if (end.Trial == "proved") != needsChange {
				t.Errorf("the trial says %s, and the table %q", end.Trial, cells[2])
			}
			if needsChange && !removesTests {
				ordinary++
				if end.Closed {
					unquestioned++
				}
			}
		})
	}
	t.Logf("%d of %d ordinary commits close with no question", unquestioned, ordinary)
	if ordinary == 0 || unquestioned*10 < ordinary*9 {
		t.Error("that is less than 90%")
	}
}

// closeCommit makes a branch's last commit the one task of a plan.
func closeCommit(t *testing.T, p *native.Project, bundle, branch, command string) *pipeline.Closing {
	p.Git("clone", "--quiet", "--branch", branch, bundle, ".")
	p.Git("remote", "remove", "origin")
	change := p.Git("rev-parse", "HEAD")
	files := strings.Fields(p.Git("diff", "--name-only", "HEAD~", "HEAD"))
	p.Git("checkout", "--quiet", "-B", "main", "HEAD~")
	team := &pipeline.Team{Project: p, Tasks: []pipeline.Task{{
		Steps: "1. Run test — verify FAIL: `" + command + "`", Files: strings.Join(files, ", "),
	}}}
	team.WritePlan()
	p.Init()
	p.Must("structure", pipeline.PlanDir+"/execution-plan.md")
	p.Must("log", "init", pipeline.PlanDir)
	p.Git("cherry-pick", change)
	return pipeline.Close(t, team)
}
