package verify

import (
	"strconv"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/shell"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/model/checkout"
)

// Shell says how the commands of a plan or a project are run.
type Shell struct {
	Timeout time.Duration // for each command
	Live    bool          // show each as it starts
}

func (s Shell) start(w *world.World, dir, command, script string) (world.Outcome, error) {
	agents, err := checkout.FindAgentShell(w)
	if err != nil {
		return world.Outcome{}, err
	}
	if s.Live {
		w.Progress("running: " + diag.Printable(command) + "\n")
	}
	return agents.Run(w, dir, script, s.Timeout)
}

// Run runs a command as it is written, and returns its result and the end of its output.
func (s Shell) Run(w *world.World, dir, command string) (result *jsondoc.Object, output string, err error) {
	outcome, err := s.start(w, dir, command, command)
	return resultOf(command, outcome), diag.WithoutColour(outcome.Stdout + outcome.Stderr), err
}

// test is run for a test command, which also fails by a failure that its exit status hides.
func (s Shell) test(site *testSite, test plan.Test) (result *jsondoc.Object, output string, err error) {
	if problem := test.Problem; problem != nil {
		return notRun(test, "was not run, and must be corrected in the plan", problem), "", nil
	}
	watch, err := shell.NewWatch(shell.Relocate(test.Command, site.moved))
	if err != nil {
		return notRun(test, "was not run", err), "", nil
	}
	outcome, err := s.start(site.W, site.dir(), test.Command, site.confinement()+watch.Script)
	result = resultOf(test.Command, outcome)
	if failure := watch.Failure(outcome.Stderr); failure != nil && outcome.Succeeded() {
		summary := "hid a failure: `" + diag.Shorten(failure.Command, 200) +
			"` exited with status " + strconv.Itoa(failure.Status)
		result.Set("passed", false, "exit", failure.Status, "summary", summary)
	}
	return result, diag.WithoutColour(outcome.Stdout), err
}

// notRun is the result of a command that cannot be read, which fails its test and not the whole run.
func notRun(test plan.Test, summary string, problem error) *jsondoc.Object {
	return fault(test.Command, "invalid", summary+": "+problem.Error())
}

func resultOf(command string, outcome world.Outcome) *jsondoc.Object {
	result := fault(command, outcome.Ending, outcome.Describe()).Set("passed", outcome.Succeeded())
	if outcome.Ending == world.Exited {
		result.Set("exit", outcome.Status)
	}
	return result
}

// fault is a failed result with no exit status. Its summary follows "this command" in a sentence.
func fault(command, outcome, summary string) *jsondoc.Object {
	return jsondoc.New("command", command, "passed", false, "outcome", outcome, "exit", nil, "summary", summary)
}
