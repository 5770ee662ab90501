package verify

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// NamesPhase tells a key such as phase-2 from a task's id.
func NamesPhase(subject string) bool { return strings.Contains(strings.ToLower(subject), "phase-") }

func findPhase(s *load.Plan, key string) (*execlog.Phase, error) {
	if phase := s.PhaseNamed(key); phase != nil {
		return phase, nil
	}
	return s.FindPhase(key)
}

// RunPhase tests all finished work together, on the main checkout's commit. The lock is free meanwhile.
func RunPhase(w *world.World, planDir, key string, options Options) (*Verified, error) {
	s, err := load.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	phase, err := findPhase(s, key)
	if err != nil {
		return nil, err
	}
	whole, err := mayTestPhase(s, phase)
	if err != nil {
		return nil, err
	}
	commands, err := phaseTests(s)
	if err != nil {
		return nil, err
	}
	// Taken now, so that a task which is finished meanwhile does not count as tested.
	demand := gate.Demand(s.Snapshot, phase)
	tests, err := runCommands(s, whole, commands, options)
	if err != nil {
		return nil, err
	}
	if err := recordPhaseRun(s, phase, tests, demand); err != nil {
		return nil, err
	}
	status := statusOf(tests)
	result := &Verified{
		Outcome:  diag.Outcome{Failed: status == review.RunFailed},
		PlanDir:  s.Typed,
		PhaseKey: phase.Key(),
		Commit:   whole.Head,
		Dir:      s.WorkDir(nil),
		Status:   status,
		Passed:   status == review.RunPassed,
		Tests:    tests,
	}
	if status == review.NoCommand {
		result.Warnings.Add(diag.Warn("no-test-command", "no finished task has a test command, so nothing was checked").
			Remedy(`name the project's suite as "test" in .pocket/config.json`))
	}
	return result, nil
}

// mayTestPhase refuses a main checkout that is not just its commit, and gives all finished work as one.
func mayTestPhase(s *load.Plan, phase *execlog.Phase) (*snapshot.Work, error) {
	if err := s.NeedRest(); err != nil {
		return nil, err
	}
	if err := s.GatherWork(); err != nil {
		return nil, err
	}
	dirt, err := checkout.CodeDirt(s, nil)
	if err != nil {
		return nil, err
	}
	if err := gate.PhaseVerify(s.Snapshot, phase, dirt).Err(); err != nil {
		return nil, err
	}
	whole := &snapshot.Work{Task: phase.Tasks[0], Head: s.History.Head}
	for _, task := range finishedTasks(s) {
		whole.Files = append(whole.Files, slices.Concat(s.Declared(task), s.History.Files(s.History.Range(task)...))...)
	}
	overlooked, err := checkout.Overlooked(s, whole, dirt)
	if refusal := gate.Overlooked(s.Snapshot, whole, overlooked); refusal != nil {
		return nil, refusal
	}
	return whole, err
}

func recordPhaseRun(s *load.Plan, phase *execlog.Phase, tests []TestResult, demand review.Demand) error {
	return record(s, phase.Key(), s.History.Head, tests, func(run review.NewRun) (*jsondoc.Object, error) {
		return s.PhaseEvidence(phase).WithPhaseRun(phase.Key(), run, demand), nil
	})
}
