package state

import (
	"pocketto/core/git"
)

// Merge is what stands between a task's branch and the main checkout.
type Merge struct {
	Uncommitted []string   // code in the worktree
	Ignored     []string   // declared files that are in the worktree, and in no commit
	Main        []git.Dirt // what is uncommitted in the main checkout
	Touched     map[string]bool
	Obstacles   []string // what the merge would destroy, and git does not track
}

// GatherMerge reads what a merge of a task's work is judged by.
func (s *Plan) GatherMerge(work *Work) (merge Merge, err error) {
	tree := work.Worktree
	if tree == nil {
		return merge, nil
	}
	if tree.Open {
		if merge.Uncommitted, err = s.CodeDirt(tree); err != nil {
			return merge, err
		}
		if merge.Ignored, err = s.DeclaredButIgnored(work.Task, tree); err != nil {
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
func (s *Plan) Interrupted(tree *Worktree) (bool, error) {
	task, merging := s.Log.Task(tree.ID), tree.Note.Text("merging")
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

// Gitlinks lists the submodules that a commit adds or moves.
func (h *History) Gitlinks(id string) []git.Gitlink {
	var links []git.Gitlink
	if diff := h.diffs[id]; diff != nil {
		for _, change := range diff.Whole {
			if link, found := change.Gitlink(); found {
				links = append(links, link)
			}
		}
	}
	return links
}
