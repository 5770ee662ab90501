package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pocketto/conformance/native"
	"pocketto/conformance/testbed"
)

const (
	racers    = 16
	racePlan  = "docs/pocket/plans/race"
	raceLog   = racePlan + "/log.json"
	raceGuard = raceLog + ".projection-lock.guard"
)

// racer is one process, which blocks a task of its own.
type racer struct {
	task, phase, host string
	fate              int
	delay             time.Duration
	output            []byte
	killed, hung      bool
}

const (
	spared         = iota
	killedAtGit    // by its own git, and so while it holds the lock
	killedAtRandom // once the others have got going
)

func TestRacingProcessesLoseNoUpdateWhileSomeAreKilled(t *testing.T) {
	const rounds = 3
	buildGoHost(t)
	p, all := raceProject(t, rounds*racers)
	warmUp := exec.Command(hostProgram("go"), "--version")
	warmUp.Env = p.Env
	check(t, warmUp.Run())

	random := rand.New(rand.NewPCG(3, 16))
	for round := range slices.Chunk(all, racers) {
		for i, r := range round {
			r.host, r.delay = []string{"go", "node"}[i%2], time.Duration(random.IntN(300))*time.Millisecond
			r.fate = []int{killedAtGit, spared, killedAtRandom, spared, spared, killedAtRandom, spared, spared}[i/2]
		}
		race(t, p, round)
	}

	p.Must("log", "init", racePlan)
	var log struct {
		Phases []struct{ Tasks []struct{ ID, Status string } }
	}
	check(t, json.Unmarshal([]byte(p.Read(raceLog)), &log))
	status := map[string]string{}
	for _, phase := range log.Phases {
		for _, task := range phase.Tasks {
			status[task.ID] = task.Status
		}
	}
	succeeded, killedHolding := map[string]int{}, map[string]int{}
	for _, r := range all {
		switch output := string(r.output); {
		case r.hung:
			t.Errorf("%s hung in the %s host", r.task, r.host)
		case strings.HasPrefix(output, `{"ok":true`):
			if succeeded[r.host]++; status[r.task] != "BLOCKED" {
				t.Errorf("the update of %s succeeded in the %s host, but it is %s", r.task, r.host, status[r.task])
			}
		case r.killed && r.fate == killedAtGit:
			killedHolding[r.host]++
		// On a starved machine the bounded wait may run out, which is a refusal and no loss.
		case !r.killed && !strings.Contains(output, "waited the limit"):
			t.Errorf("%s failed in the %s host: %s", r.task, r.host, output)
		}
	}
	if t.Logf("succeeded: %v; killed holding the lock: %v", succeeded, killedHolding); len(succeeded) < 2 || len(killedHolding) < 2 {
		t.Error("each host must have had a success, and a kill under the lock")
	}
	if left := p.Git("status", "--porcelain", "--untracked-files=all"); left != "M "+raceLog {
		t.Errorf("git would add:\n%s", left)
	}
}

func raceProject(t *testing.T, tasks int) (*native.Project, []*racer) {
	p := native.New(t)
	p.Env = append(p.Env, testbed.CacheSetting())
	plan := "# EXECUTION PLAN — Race\n\n## Pocket Packets\n"
	for i := range tasks {
		plan += fmt.Sprintf("\n### Task %d: Part %[1]d [prereq]\n", i+1)
	}
	p.Write(racePlan+"/execution-plan.md", plan)
	p.Init()
	var all []*racer
	for _, phase := range p.Must("structure", racePlan+"/execution-plan.md").Children("phases") {
		for _, task := range phase.Texts("tasks") {
			all = append(all, &racer{task: task, phase: phase.Text("file")})
		}
	}
	p.Must("log", "init", racePlan)
	p.Init()
	p.Write("../fatal/git", "#!/bin/sh\nkill -KILL $PPID\n")
	check(t, os.Chmod(p.Path("../fatal/git"), 0o755))
	return p, all
}

// race runs the processes together, and reads the log all the while.
func race(t *testing.T, p *native.Project, round []*racer) {
	var running sync.WaitGroup
	going, over := make(chan struct{}), make(chan struct{})
	for _, r := range round {
		running.Go(func() { r.run(p, going) })
	}
	go func() {
		running.Wait()
		close(over)
	}()
	before, announce := p.Read(raceLog), sync.OnceFunc(func() { close(going) })
	defer announce()
	for {
		log := p.Read(raceLog)
		if !json.Valid([]byte(log)) {
			t.Errorf("a reader saw this log:\n%s", log)
		}
		if guard, err := os.ReadFile(p.Path(raceGuard)); err == nil && !json.Valid(guard) {
			t.Errorf("a reader saw this lock: %q", guard)
		}
		if log != before {
			announce()
		}
		select {
		case <-over:
			return
		case <-time.After(2 * time.Millisecond):
		}
	}
}

func (r *racer) run(p *native.Project, going <-chan struct{}) {
	ctx, kill := context.WithTimeout(context.Background(), 5*time.Minute)
	defer kill()
	command := exec.CommandContext(ctx, hostProgram(r.host), "log", "update", racePlan, r.phase, "--task", r.task, "--json")
	command.Dir, command.Env = p.Dir, p.Env
	if r.fate == killedAtGit {
		command.Args = append(command.Args, "DONE", "--sha", "HEAD")
		command.Env = append(slices.Clone(p.Env), "PATH="+p.Path("../fatal")+string(os.PathListSeparator)+os.Getenv("PATH"))
	} else {
		command.Args = append(command.Args, "BLOCKED", "--reason", "racing")
	}
	if r.fate == killedAtRandom {
		go func() {
			<-going
			time.Sleep(r.delay)
			kill()
		}()
	}
	r.output, _ = command.CombinedOutput()
	r.killed, r.hung = command.ProcessState.ExitCode() == -1, errors.Is(ctx.Err(), context.DeadlineExceeded)
}
