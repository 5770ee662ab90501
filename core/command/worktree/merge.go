package worktree

import (
	"cmp"
	"strings"
	"unicode"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/progress"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Merged is the result of `worktree merge` for a task that is now DONE, or else due for an audit as merged.
type Merged struct {
	diag.Outcome
	progress.TaskMove
	Merged    bool     `json:"merged"`
	Conflicts []string `json:"conflicts"` // none
}

// Conflicted is the result of `worktree merge` for a merge that was undone.
type Conflicted struct {
	diag.Outcome
	PlanDir   string   `json:"planDir"`
	TaskID    string   `json:"taskId"`
	Merged    bool     `json:"merged"`
	Conflicts []string `json:"conflicts"`

	packetCommand string
}

// Print gives the text.
func (r *Conflicted) Print(text *diag.Text) {
	text.Line("%s conflicts in %s. The merge was aborted, and no code changed.", r.TaskID, diag.Some(r.Conflicts))
	text.Line("Have it resolved in its worktree: %s", r.packetCommand)
}

// Merge merges a passed task's branch and logs the task DONE at the
// merge. A conflict is undone, and left for the task's own worktree to resolve.
func Merge(w *world.World, planDir, id string) (diag.Result, error) {
	var warnings diag.List
	if err := undoStopped(w, planDir, &warnings); err != nil {
		return nil, withWarnings(err, warnings)
	}
	return change.Plan(w, planDir, func(p *change.Locked) (diag.Result, error) {
		result, err := mergeAndLog(p, id, &warnings)
		if err != nil {
			return nil, withWarnings(err, warnings)
		}
		result.Ending().Warnings.Add(warnings...)
		return result, nil
	})
}

func mergeAndLog(p *change.Locked, id string, warnings *diag.List) (diag.Result, error) {
	work, err := p.FindWork(id)
	if err != nil {
		return nil, err
	}
	task, commit := work.Task, work.Task.Commit()
	if commit == "" {
		if err := undoInterrupted(p, warnings); err != nil {
			return nil, err
		}
		meets, err := checkout.GatherMerge(p.Plan, work)
		if err != nil {
			return nil, err
		}
		findings := gate.WorktreeMerge(p.Snapshot, work, meets)
		if err := findings.Err(); err != nil {
			return nil, err
		}
		commit = p.History.MergeOf(work.Tip)
		if !p.History.Live(work.Tip) {
			conflict, err := merge(p, work, warnings)
			if err != nil {
				return nil, err
			}
			if conflict != nil {
				return conflict, nil
			}
			commit = "HEAD"
		}
		if err := finishMerge(p, work, commit, warnings); err != nil {
			return nil, err
		}
		if unaudited := gate.MergeUnaudited(p.Snapshot, task); unaudited != nil {
			warned := diag.Outcome{Warnings: diag.List{unaudited.AsWarning()}}
			return &Merged{Outcome: warned, TaskMove: progress.Unmoved(p, task), Merged: true}, nil
		}
	}
	moved, err := progress.MoveTask(p, task, progress.Move{Status: execlog.Done, Commit: commit})
	if err != nil {
		return nil, err
	}
	return &Merged{Outcome: moved.Outcome, TaskMove: moved.TaskMove, Merged: true}, nil
}

// mergeSubject passes the conventional-commit rules whatever the name: it starts in lower
// case, ends in a bracket and is short. It has no scope, whose end a name could pass for.
func mergeSubject(id, name string) string {
	const longestName = 50 // bytes, so no way of counting characters finds more
	name = strings.ReplaceAll(diag.Printable(diag.WithoutColour(name)), string(unicode.ReplacementChar), "")
	name = strings.Join(strings.Fields(name), " ")
	if len(name) > longestName {
		name = strings.ToValidUTF8(name[:longestName], "") + "…"
	}
	return "chore: merge " + id + " (" + name + ")"
}

// merge returns a result only for a conflict.
func merge(p *change.Locked, work *snapshot.Work, warnings *diag.List) (*Conflicted, error) {
	task, tree := work.Task, work.Worktree
	for _, commit := range work.Commits {
		if err := shareCommits(checkout.RepoOf(tree, p.W), p.Git, p.History.Gitlinks(commit.ID)); err != nil {
			return nil, err
		}
	}
	edits, err := p.Git.SaveEdits()
	if err != nil {
		return nil, err
	}
	adopt(p.Plan, tree)
	tree.Note.Merging, tree.Note.Rejected = tree.Tip, snapshot.Rejection{}
	if err := saveNote(p.Plan, tree); err != nil {
		return nil, err
	}
	outcome, err := p.Git.Attempt(git.HookTimeout, "", "merge", "--no-ff", "--commit", "--no-squash", "--no-edit",
		"--no-log", "--no-autostash", "--no-rerere-autoupdate", "-m", mergeSubject(task.ID, task.Name()), tree.Tip)
	if err != nil || outcome.Succeeded() {
		return nil, err
	}
	return mergeFailed(p, work, outcome, edits, warnings)
}

// mergeFailed undoes the merge, and records the conflict or the reason.
func mergeFailed(p *change.Locked,
	work *snapshot.Work, outcome world.Outcome, edits []git.Edit, warnings *diag.List,
) (*Conflicted, error) {
	tree := work.Worktree
	conflicts, err := p.Git.Conflicts()
	if err != nil {
		return nil, err
	}
	// With a MERGE_HEAD, or where a hook said no, git got past the point at which it resets the checkout.
	underway, err := p.Git.Stopped()
	if err != nil {
		return nil, err
	}
	mayHaveReset := underway.Operation == "" && outcome.Ending == world.Exited && outcome.Status > 1
	// A conflict runs no hook, so only otherwise has there been time for an edit.
	editedMeanwhile := func(d git.Dirt) bool { return len(conflicts) == 0 && d.Staged && d.Unstaged }
	err = undoMerge(p, tree, editedMeanwhile, warnings)
	if mayHaveReset {
		err = cmp.Or(p.Git.RestoreEdits(edits, ".tmp-"+store.NewID()), err)
	}
	if err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		return recordConflict(p, work, conflicts)
	}
	failure := p.Git.Failure("GIT_MERGE_FAILED", "merge", git.Excerpt(outcome))
	tree.Note.Rejected = snapshot.Rejection{Tip: tree.Tip, Head: p.History.Head, Reason: failure.Message}
	// On a full disk the note may not be saved either, and git's words are the ones that help.
	_ = saveNote(p.Plan, tree)
	return nil, gate.MergeRejected(p.Snapshot, tree)
}

func recordConflict(p *change.Locked, work *snapshot.Work, conflicts []string) (*Conflicted, error) {
	task, tree := work.Task, work.Worktree
	evidence := p.Evidence(task).WithConflict(task.ID, p.Verdict(task), tree.Tip)
	if err := p.Folder.Write(review.EvidenceFile(task.ID), jsondoc.Pretty(evidence)); err != nil {
		return nil, err
	}
	tree.Note.Conflict = snapshot.Conflict{Tip: tree.Tip, Files: conflicts}
	if err := saveNote(p.Plan, tree); err != nil {
		return nil, err
	}
	// To resolve a submodule, the worktree needs the other side's commit.
	links, err := p.Git.Gitlinks("HEAD")
	if err == nil {
		err = shareCommits(p.Git, checkout.RepoOf(tree, p.W), links)
	}
	return &Conflicted{
		Outcome:       diag.Outcome{Failed: true},
		PlanDir:       p.Typed,
		TaskID:        task.ID,
		Conflicts:     conflicts,
		packetCommand: p.Command("packet", p.Arg(), task.ID),
	}, err
}

func finishMerge(p *change.Locked, work *snapshot.Work, commit string, warnings *diag.List) error {
	tree := work.Worktree
	if err := p.Gather(commit); err != nil {
		return err
	}
	followMerge(p, tree, p.History.Resolve(commit), warnings)
	if tree.Note.Merging == "" {
		return nil
	}
	tree.Note.Merging = ""
	return saveNote(p.Plan, tree)
}
