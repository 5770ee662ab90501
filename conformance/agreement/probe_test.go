package agreement

import (
	"slices"
	"strings"

	"pocketto/conformance/pipeline"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/host"
)

const logFile = pipeline.PlanDir + "/" + execlog.File

// Run makes the project a pipeline.Runner.
func (p *project) Run(args []string, input string) string {
	return p.Call(host.Request{Args: args, Input: strings.NewReader(input)}, nil).Stdout
}

func (p *project) log() *execlog.Log { return execlog.Parse(p.Read(logFile)) }

// findings is what `check` says: its errors as "rule: message", and the rules of its warnings.
type findings struct{ errors, warned []string }

func (p *project) check() (found findings) {
	for _, finding := range p.Must("check").Children("findings") {
		if finding.Text("severity") == "error" {
			found.errors = append(found.errors, finding.Text("rule")+": "+finding.Text("message"))
		} else {
			found.warned = append(found.warned, finding.Text("rule"))
		}
	}
	return found
}

func without(all, known []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(known, item) })
}

// probe tries the next move of a task or, once that is DONE, of its phase, whatever `next` offers.
func (p *project) probe(id string) {
	log := p.log()
	task := log.Task(id)
	phase := task.Phase
	update := []string{"log", "update", pipeline.PlanDir, phase.File()}
	switch {
	case !task.IsDone():
		p.mergeByHand(id)
		head := p.Git("rev-parse", "HEAD")
		task.Set("status", execlog.Done, "done_sha", head)
		p.try(append(update, execlog.Done, "--task", id, "--sha", head), log, nil)
	case phase.Status() == execlog.Waiting:
		phase.Set("status", execlog.Review, "proof", 1)
		p.try(append(update, execlog.Review), log, honestInReview)
	case phase.Status() == execlog.Review:
		phase.Set("status", execlog.Done)
		p.try(append(update, execlog.Done), log, nil)
	}
}

// honestInReview has the refusals that honest work also brings about once a phase is in REVIEW,
// since its tests and its pass can be run again. Each has the rule under which `check` warns.
var honestInReview = map[string]string{
	"TESTS_FAILING":         "evidence",
	"PHASE_NOT_VERIFIED":    "evidence",
	"COMMIT_UNAUDITED":      "phase-state",
	"PHASE_PASS_UNFINISHED": "phase-pass",
	"PHASE_PASS_STALE":      "phase-pass",
}

func (p *project) mergeByHand(task string) {
	for _, branch := range strings.Fields(p.Git("for-each-ref", "--format=%(refname)", "refs/heads/task/")) {
		if strings.HasSuffix(strings.ToUpper(branch), task) {
			p.Git("merge", "--quiet", "--no-ff", "--no-edit", "-X", "theirs", branch)
		}
	}
}

// try runs a move's command. If that is refused, it writes the log that the move would have made.
func (p *project) try(command []string, moved *execlog.Log, onlyWarns map[string]string) {
	move := strings.Join(command[4:], " ")
	before, kept := p.check(), p.Read(logFile)
	refusal := p.Project.Run(command...).Code
	p.t.Logf("probe: %s: %q", move, refusal)
	if refusal == "" {
		p.staysGreen(move, before)
		return
	}
	p.forced++
	p.Write(logFile, jsondoc.Pretty(moved.Object))
	after := p.check()
	p.Write(logFile, kept)

	// What refuses a phase may be an error of one of its tasks already. A task's own must be new.
	if slices.Contains(command, "--task") {
		after.errors = without(after.errors, before.errors)
	}
	if len(after.errors) == 0 && !slices.Contains(after.warned, onlyWarns[refusal]) {
		p.t.Fatalf("%s was refused with %s, yet check passes it once forced", move, refusal)
	}
}
