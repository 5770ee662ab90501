// Package story gives tests the example project at any stage of its life. Each
// stage is reached once, by real commands, and then copied.
package story

import (
	"os"
	"strings"
	"sync"
	"testing"

	"pocketto/conformance/native"
)

// Places in the example. Phase 1 is T1 to T3, and phase 2 is T4 to T8.
const (
	ID           = "2026-03-02-word-tally"
	Plan         = "docs/pocket/plans/" + ID
	PlanFile     = Plan + "/execution-plan.md"
	Log          = Plan + "/log.json"
	Closeout     = Plan + "/closeout.md"
	Spec         = "docs/pocket/spec/" + ID
	SpecFile     = Spec + "/word-tally.md"
	Journal      = Spec + "/lifecycle.json"
	Registration = ".pocket/lifecycle-adapter.json"
	Branch1      = "pocket/" + ID + "/phase-1"
	Branch2      = "pocket/" + ID + "/phase-2"
)

// Stage is a state of the project.
type Stage struct {
	before *Stage
	reach  func(*native.Project)
	once   sync.Once
	tree   Tree
}

// Then is the stage that further steps lead to.
func (s *Stage) Then(reach func(*native.Project)) *Stage { return &Stage{before: s, reach: reach} }

// Open is a project of the test's own at this stage.
func (s *Stage) Open(t *testing.T) *native.Project {
	t.Helper()
	s.once.Do(func() {
		p := native.New(t)
		if s.before == nil {
			Check(t, os.CopyFS(p.Dir, os.DirFS("../../testdata/example")))
		} else {
			p = s.before.Open(t)
		}
		s.reach(p)
		s.tree = ReadTree(t, p.Dir)
	})
	if s.tree == nil {
		t.Fatal("another test failed to reach this stage")
	}
	p := native.New(t)
	s.tree.Restore(t, p.Dir, nil)
	return p
}

func run(args ...string) func(*native.Project) {
	return func(p *native.Project) { p.Must(args...) }
}

// The life of a stacked plan.
var (
	Written    = &Stage{reach: (*native.Project).Init}
	Approved   = Written.Then(run("approve", SpecFile))
	Structured = Approved.Then(run("structure", PlanFile))
	Started    = Structured.Then(run("log", "init", Plan, "--phase-branches", "stacked"))
	Worked     = Started.Then(WorkPhase1)
	InReview   = Worked.Then(run("log", "update", Plan, "phase-1.md", "REVIEW"))
	PhaseDone  = InReview.Then(func(p *native.Project) {
		p.Must("log", "update", Plan, "phase-1.md", "DONE")
		p.Write(Closeout, "## Phase 1\n<!-- pocket-closeout:phase-1 -->\nShipped.\n")
	})
	HandedOff    = PhaseDone.Then(run("log", "handoff", Plan, "phase-1.md"))
	LastInReview = HandedOff.Then(func(p *native.Project) {
		WorkPhase2(p)
		p.Must("log", "update", Plan, "phase-2.md", "REVIEW")
	})
	LastDone = LastInReview.Then(func(p *native.Project) {
		p.Must("log", "update", Plan, "phase-2.md", "DONE")
		p.Write(Closeout, p.Read(Closeout)+"\n## Phase 2\n<!-- pocket-closeout:phase-2 -->\nShipped too.\n")
	})
	LastHandedOff = LastDone.Then(run("log", "handoff", Plan, "phase-2.md"))
	Closed        = LastHandedOff.Then(run("log", "close", Plan))
)

// The same plan on one branch.
var (
	PlainStarted = Structured.Then(run("log", "init", Plan))
	PlainWorked  = PlainStarted.Then(WorkPhase1)
)

// WorkPhase1 does all that the first phase needs to enter review.
func WorkPhase1(p *native.Project) { work(p, "phase-1", "T1", "T2", "T3") }

// WorkPhase2 does the same for the second.
func WorkPhase2(p *native.Project) { work(p, "phase-2", "T4", "T5", "T6", "T7", "T8") }

func work(p *native.Project, phase string, tasks ...string) {
	for _, task := range tasks {
		Finish(p, phase, task)
	}
	Tested(p, Plan, phase, "HEAD")
	p.Write(Plan+"/reviews/phase-pass-"+phase+".json", `{"phase_key":"`+phase+`","phase_file":"execution-plan/`+phase+`.md",`+
		`"timestamp":"2026-03-02T09:00:00.000Z","reviewer_mode":"read-only","findings":[],`+firstCycle+`,"status":"PHASE_PASS_CLEAN"}`)
}

const firstCycle = `"loop_info":{"current_cycle":1,"max_cycles":2,"cycles_remaining":2}`

// Finish commits a task's work, passes it and logs it DONE.
func Finish(p *native.Project, phase, task string) {
	commit := p.Commit("lib/"+task+".sh", "echo "+task+"\n")
	Pass(p, task, commit)
	p.Must("log", "update", Plan, phase+".md", "DONE", "--task", task, "--sha", commit)
}

// Pass writes a passing test run, and the verdict of an auditor who found nothing.
func Pass(p *native.Project, task, commit string) {
	Tested(p, Plan, task, commit)
	p.Write(Plan+"/reviews/"+task+"-review.json", `{"task_id":"`+task+`","task_name":"","cycle":1,"timestamp":"2026-03-02T09:00:00.000Z",`+
		`"stage_1":{"status":"PASS","issues":[]},"stage_2":{"status":"PASS","issues":[],"assessment":"Approved"},`+
		`"overall":"REVIEW_PASS","fix_instructions":"",`+firstCycle+`,"reviewed_sha":"`+commit+`"}`)
}

// Succeed is the part of an adapter that reports success.
const Succeed = `printf '{"event_id":"%s","status":"succeeded"}' "$id"`

// Register installs an adapter for every type of event. The script runs under
// sh with the event's id in $id, after that id is added to the file ../calls.
func Register(p *native.Project, script string) {
	p.Write("../adapter.sh", `id=$(cut -d'"' -f4 "$1"); echo "$id" >>../calls`+"\n"+script+"\n")
	p.Write(Registration, `{"schema": 1, "adapter_contract": 2, "argv": ["sh", "../adapter.sh"], "timeout_ms": 60000,
"events": ["spec-approved", "phase-complete", "phase-closed", "plan-closed"]}`)
}

// Replace changes the first old in a file, where it must occur.
func Replace(t *testing.T, p *native.Project, name, old, replacement string) {
	t.Helper()
	content := p.Read(name)
	if !strings.Contains(content, old) {
		t.Fatalf("%s has no %q:\n%s", name, old, content)
	}
	p.Write(name, strings.Replace(content, old, replacement, 1))
}

// SetClock pins the time of events, leases and retries.
func SetClock(p *native.Project, timestamp string) { SetEnv(p, "POCKETTO_LIFECYCLE_NOW", timestamp) }

// SetEnv sets a variable for the project's commands.
func SetEnv(p *native.Project, name, value string) {
	env := []string{name + "=" + value}
	for _, setting := range p.Env {
		if !strings.HasPrefix(setting, name+"=") {
			env = append(env, setting)
		}
	}
	p.Env = env
}
