package workflow

import (
	"strings"
	"time"

	"pocketto/core/diag"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/review"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// keptOutput is how much of a command's output is shown, from its end.
const keptOutput = 4096

// Shell says how the commands of a plan or a project are run.
type Shell struct {
	Timeout time.Duration // for each command
	Live    bool          // show each as it starts
}

// run runs one command under sh, and returns its result and the end of its output.
func (s Shell) run(w *world.World, dir, command string) (result *jsondoc.Object, output string, err error) {
	if s.Live {
		w.Progress("running: " + diag.Printable(command) + "\n")
	}
	outcome, err := w.Run(world.Program{
		Argv: []string{"sh", "-c", "exec 2>&1; " + command}, Dir: dir, Env: git.Unbound, Timeout: s.Timeout, Limit: keptOutput, Tail: true,
	})
	if world.Is(err, world.NotFound) {
		return nil, "", diag.Fail("SHELL_NOT_FOUND", "commands run under sh, which was not found").Remedy("put sh on PATH; on Windows it comes with git")
	}
	result = jsondoc.New("command", command, "passed", outcome.Succeeded(), "outcome", outcome.Ending, "exit", nil, "summary", outcome.Describe())
	if outcome.Ending == world.Exited {
		result.Set("exit", outcome.Status)
	}
	return result, diag.WithoutColour(outcome.Stdout + outcome.Stderr), err
}

// Verify runs a task's test commands in its own tree, and records the results
// against the commit. The lock is free while they run.
func Verify(w *world.World, planDir, id string, shell Shell) (*diag.Report, error) {
	s, work, err := state.OpenWork(w, planDir, id)
	if err != nil {
		return nil, err
	}
	var dirt []string
	if work.Worktree == nil || work.Worktree.Open {
		if dirt, err = s.CodeDirt(work.Worktree); err != nil {
			return nil, err
		}
	}
	if err := gate.Verify(s, work, dirt).Err(); err != nil {
		return nil, err
	}
	packet, err := s.CurrentPacket(work.Task)
	if err != nil {
		return nil, err
	}
	report, status := &diag.Report{}, review.RunPassed
	var results, shown []*jsondoc.Object
	for _, command := range packet.Commands() {
		result, output, err := shell.run(w, s.WorkDir(work.Worktree), command)
		if err != nil {
			return nil, err
		}
		results, shown = append(results, result), append(shown, jsondoc.New().Merge(result))
		report.Text.Indented("$ ", command)
		if result.Bool("passed") {
			report.Text.Line("  passed")
			continue
		}
		// Output may hold secrets, so it is shown but never stored.
		status, report.Failed = review.RunFailed, true
		shown[len(shown)-1].Set("output", output)
		report.Text.Indented("  | ", output)
		report.Text.Line("  FAILED: it %s", result.Text("summary"))
	}
	if results == nil {
		status = review.NoCommand
		report.Warnings.Add(diag.Warn("no-test-command", "no test command was found in the packet of %s, so nothing was checked", work.Task.ID).At(packet.Place).
			Remedy("in the plan, put the command in backticks after `Verify:`"))
	}
	if err := recordRun(s, work, jsondoc.New("sha", work.Head, "timestamp", nil, "status", status, "commands", results)); err != nil {
		return nil, err
	}
	report.Warnings.Add(packet.NeverRun(), gate.OutOfScope(s, work))
	report.Text.Line("%s at %s: %s", work.Task.ID, git.Short(work.Head), strings.ReplaceAll(status, "-", " "))
	report.Data = jsondoc.New(
		"planDir", s.Typed, "taskId", work.Task.ID, "sha", work.Head, "dir", s.WorkDir(work.Worktree),
		"status", status, "passed", status == review.RunPassed, "commands", shown,
	)
	return report, nil
}

func recordRun(s *state.Snapshot, work *state.Work, run *jsondoc.Object) error {
	tree, id := s.Git, work.Task.ID
	if work.Worktree != nil {
		tree = &git.Repo{W: s.W, Top: work.Worktree.Path}
	}
	head, err := tree.Commits("HEAD")
	if err != nil {
		return err
	}
	if head["HEAD"] != work.Head {
		return diag.Fail("COMMIT_MOVED", "HEAD moved while the tests ran, so the results belong to no commit").Remedy("run them again")
	}
	folder, err := s.Lock()
	if err != nil {
		return err
	}
	defer folder.Unlock()
	if _, err := s.ReadReviews(s.Log.Phases[work.Task.Phase.Position:][:1]); err != nil {
		return err
	}
	_, now, err := store.Clock(s.W)
	if err != nil {
		return err
	}
	if run.Set("timestamp", now); gate.Empty(work) || run.Text("status") == review.RunFailed && gate.Unbegun(s, work) {
		run.Set("no_changes", true)
	}
	if s.ByLearner() {
		run.Set(review.LearnerKey, true)
	}
	return folder.Write(review.EvidenceFile(id), jsondoc.Pretty(s.Evidence(work.Task).WithRun(id, s.Verdict(work.Task), run)))
}
