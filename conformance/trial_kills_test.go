package conformance

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/conformance/testbed"
)

// Without the change, this test says so and then waits for as long as a file exists.
const waitingTest = `grep -q new src/a.txt && exit
: > "$HOME/out"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
exit 1
`

func TestAKillWhileTheChangeIsOutLosesNothing(t *testing.T) {
	buildGoHost(t)
	for host, other := range map[string]string{"go": "node", "node": "go"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			p, tree := projectWithChange(t)
			pocketto := func(host, dir string, args ...string) *exec.Cmd {
				command := exec.Command(hostProgram(host), args...)
				command.Dir, command.Env = p.Path(dir), append(p.Env, testbed.CacheSetting())
				return command
			}
			says := func(want, host, dir string, args ...string) {
				t.Helper()
				output, err := pocketto(host, dir, args...).CombinedOutput()
				if err != nil || !strings.Contains(string(output), want) {
					t.Fatalf("%s: %v, want %q in:\n%s", args[0], err, want, output)
				}
			}
			leaves := func(want string) {
				t.Helper()
				if got := strings.Join(strings.Fields(tree.Git("status", "--porcelain")), " "); got != want {
					t.Fatalf("the tree has %q, want %q", got, want)
				}
			}
			const takenOut = "M src/a.txt D src/added ?? src/gone"
			killMidway := func() {
				p.Write("../home/hold", "")
				verify := pocketto(host, ".", "verify", pipeline.PlanDir, "T1")
				check(t, verify.Start())
				defer func() { _ = verify.Process.Kill() }()
				takeFile(t, p.Path("../home/out"))
				says("verify", other, ".", "next")
				leaves(takenOut)
				check(t, verify.Process.Kill())
				_ = verify.Wait()
				check(t, os.Remove(p.Path("../home/hold")))
				leaves(takenOut)
			}

			killMidway()
			says("is now back", other, ".worktree/T2", "status")
			leaves("")

			killMidway()
			tree.Write("src/a.txt", "mine\n")
			says("src/a.txt changed while", host, ".", "next")
			leaves("M src/a.txt")
			if tree.Read("src/a.txt") != "mine\n" {
				t.Fatal("an edit was overwritten")
			}

			tree.Git("restore", "src/a.txt")
			says("proved: ", host, ".", "verify", pipeline.PlanDir, "T1")
			leaves("")
		})
	}
}

// projectWithChange has a worktree in which T1 changes one file, adds one and deletes one.
func projectWithChange(t *testing.T) (p, tree *native.Project) {
	p = native.New(t)
	task := pipeline.Task{Steps: "1. Run test — verify FAIL: `sh test/a.sh`", Files: "src/a.txt, src/added, src/gone"}
	(&pipeline.Team{Project: p, Tasks: []pipeline.Task{task, {}}}).WritePlan()
	p.Write("src/a.txt", "old\n")
	p.Write("src/gone", "")
	p.Write("test/a.sh", waitingTest)
	p.Init()
	p.Must("structure", pipeline.PlanDir+"/execution-plan.md")
	p.Must("log", "init", pipeline.PlanDir)
	p.Must("worktree", "open", pipeline.PlanDir, "T1", "T2")
	tree = p.In(".worktree/T1")
	tree.Commit("src/a.txt", "new\n")
	tree.Commit("src/added", "added\n")
	tree.Git("rm", "--quiet", "src/gone")
	tree.Git("commit", "--quiet", "-m", "Remove")
	return p, tree
}

// takeFile waits for a file, and removes it.
func takeFile(t *testing.T, file string) {
	t.Helper()
	for giveUp := time.Now().Add(5 * time.Minute); os.Remove(file) != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("%s never came", file)
		}
	}
}
