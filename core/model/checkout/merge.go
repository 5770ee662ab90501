package checkout

import (
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// GatherMerge reads what a merge of a task's work is judged by.
func GatherMerge(s *load.Plan, work *snapshot.Work) (merge snapshot.Merge, err error) {
	tree := work.Worktree
	if tree == nil {
		return merge, nil
	}
	if tree.Open {
		if merge.Uncommitted, err = CodeDirt(s, tree); err != nil {
			return merge, err
		}
		if merge.Ignored, err = DeclaredButIgnored(s, work.Task, tree); err != nil {
			return merge, err
		}
	}
	if s.History.Live(tree.Tip) {
		return merge, nil
	}
	if merge.Main, err = s.Git.DeepStatus(); err != nil {
		return merge, err
	}
	incoming, err := s.Git.Incoming(tree.Tip, !s.History.Reach(tree.Tip)[s.History.Head])
	if err != nil {
		return merge, err
	}
	merge.Touched = incoming.Touched
	merge.Obstacles, err = s.Git.Obstacles(incoming.Written)
	return merge, err
}

// Interrupted reports a merge of ours that was begun, and neither finished nor undone.
func Interrupted(s *load.Plan, tree *snapshot.Worktree) (bool, error) {
	task, merging := s.Log.Task(tree.ID), tree.Note.Merging
	if merging == "" || task == nil || task.IsDone() {
		return false, nil
	}
	underway, err := s.Git.Stopped()
	if underway.Operation == "" || err != nil {
		return err == nil, err
	}
	commits, err := s.Git.Commits("MERGE_HEAD")
	return commits["MERGE_HEAD"] == merging, err
}
