package workflow

import (
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/gate"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/review"
	"pocketto/core/state"
	"pocketto/core/world"
)

// MergeWorktree merges a passed task's branch and logs the task DONE at the
// merge. A conflict is aborted, and left for the task's own worktree to resolve.
func MergeWorktree(w *world.World, planDir, id string) (*diag.Report, error) {
	return withPlan(w, planDir, func(p *locked) (*diag.Report, error) {
		work, err := p.FindWork(id)
		if err != nil {
			return nil, err
		}
		task, commit := work.Task, work.Task.Commit()
		if commit == "" {
			if err := p.abortOwnMerge(work.Worktree); err != nil {
				return nil, err
			}
			findings, err := MergeRefusals(p.Snapshot, work)
			if err != nil {
				return nil, err
			}
			if err := findings.Err(); err != nil {
				return nil, err
			}
			if commit = p.History.MergeOf(work.Tip); !p.History.Live(work.Tip) {
				if conflict, err := p.merge(work); conflict != nil || err != nil {
					return conflict, err
				}
				commit = "HEAD"
			}
			if err := p.gather(task.Phase, commit); err != nil {
				return nil, err
			}
		}
		report, err := p.moveTask(task, Move{Status: execlog.Done, Commit: commit})
		if err == nil {
			report.Data.Delete("phases").Set("merged", true, "conflicts", []any{})
		}
		return report, err
	})
}

// MergeRefusals gathers what a merge is judged by, and asks the gate.
func MergeRefusals(s *state.Snapshot, work *state.Work) (findings diag.List, err error) {
	var dirt []string
	if work.Worktree != nil && work.Worktree.Open {
		if dirt, err = s.CodeDirt(work.Worktree); err != nil {
			return nil, err
		}
	}
	main, err := s.Git.Status()
	if err != nil {
		return nil, err
	}
	operation, err := s.Git.Operation()
	findings.Add(gate.Idle(operation))
	return append(findings, gate.WorktreeMerge(s, work, dirt, main)...), err
}

// Interrupted reports a merge of ours that was killed in mid-conflict.
func Interrupted(s *state.Snapshot, tree *state.Worktree) (bool, error) {
	if tree == nil || tree.Note.Text("merging") != tree.Tip {
		return false, nil
	}
	merging, err := s.Git.Commits("MERGE_HEAD")
	return merging["MERGE_HEAD"] == tree.Tip, err
}

func (p *locked) abortOwnMerge(tree *state.Worktree) error {
	if interrupted, err := Interrupted(p.Snapshot, tree); !interrupted || err != nil {
		return err
	}
	return p.Git.Change("GIT_MERGE_FAILED", "merge", "--abort")
}

// merge returns a report only for a conflict.
func (p *locked) merge(work *state.Work) (*diag.Report, error) {
	task, tree := work.Task, work.Worktree
	if tree.Note == nil {
		tree.Note = jsondoc.New("plan", p.FromTop(p.Dir), "ready", true)
	}
	tree.Note.Set("merging", tree.Tip)
	if err := saveNote(p.Snapshot, tree); err != nil {
		return nil, err
	}
	outcome, err := p.Git.Attempt(git.HookTimeout, "", "merge", "--no-ff", "--commit", "--no-squash", "--no-edit", "--no-autostash", "--no-rerere-autoupdate",
		"-m", "Merge "+task.ID+": "+task.Name(), tree.Tip)
	if err != nil || outcome.Succeeded() {
		return nil, err
	}
	conflicts, err := p.Git.Conflicts()
	if err != nil {
		return nil, err
	}
	if err := p.abortOwnMerge(tree); err != nil {
		return nil, err
	}
	if tree.Note.Delete("merging"); len(conflicts) > 0 {
		tree.Note.Set("conflict", jsondoc.New("tip", tree.Tip, "files", conflicts))
		if err := p.folder.Write(review.EvidenceFile(task.ID), jsondoc.Pretty(p.Evidence(task).WithConflict(task.ID, p.Verdict(task), tree.Tip))); err != nil {
			return nil, err
		}
	}
	if err := saveNote(p.Snapshot, tree); err != nil {
		return nil, err
	}
	if len(conflicts) == 0 {
		return nil, p.Git.Failure("GIT_MERGE_FAILED", "merge", outcome)
	}
	report := &diag.Report{Failed: true, Data: jsondoc.New("planDir", p.Typed, "taskId", task.ID, "merged", false, "conflicts", conflicts)}
	report.Text.Line("%s conflicts in %s. The merge was aborted, and no code changed.", task.ID, diag.Some(conflicts))
	report.Text.Line("Have it resolved in its worktree: %s", p.Command("packet", p.Arg(), task.ID))
	return report, nil
}
