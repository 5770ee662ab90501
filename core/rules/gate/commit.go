package gate

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// liveCommit resolves a revision that must be in HEAD's history.
func liveCommit(s *snapshot.Snapshot, revision string) (string, *diag.Finding) {
	if refusal := s.NeedGit(); refusal != nil {
		return "", refusal
	}
	commit := s.History.Resolve(revision)
	if commit == "" {
		return "", diag.Fail("UNKNOWN_SHA", "%s is not a commit of this repository", diag.Quoted(revision)).
			Remedy("commit the work, and give the id from `git rev-parse HEAD`")
	}
	if !s.History.Live(commit) {
		return "", diag.Fail("SHA_NOT_ANCESTOR", "%s is not in the history of HEAD", git.Short(commit)).
			Remedy("merge it first, or check out the plan's branch")
	}
	return commit, nil
}

// LostCommits refuses records that HEAD's history no longer holds.
func LostCommits(s *snapshot.Snapshot, records []history.Record) *diag.Finding {
	var labels []string
	for _, record := range s.History.Lost(records) {
		labels = append(labels, record.Label())
	}
	if labels == nil {
		return nil
	}
	remedy := "check out the plan's branch or, after a rebase or squash: " + s.Command("log", "relink", s.Arg())
	if s.History.Shallow {
		remedy = "this clone is shallow; run `git fetch --unshallow`"
	}
	return diag.Fail("COMMITS_NOT_IN_HISTORY", "the history of HEAD does not hold the commit of %s", diag.Some(labels)).
		In(s.Path(execlog.File)).Remedy("%s", remedy)
}

// Sharers lists the other tasks that are DONE at a commit.
func Sharers(s *snapshot.Snapshot, task *execlog.Task, commit string) []string {
	return execlog.IDs(slices.DeleteFunc(slices.Clone(s.Log.Tasks), func(other *execlog.Task) bool {
		return other == task || other.Commit() == "" || s.History.Current(other.Commit()) != commit
	}))
}

// Borrowed reports whether a commit is the baseline, older, or another task's.
func Borrowed(s *snapshot.Snapshot, task *execlog.Task, commit string) bool {
	return duplicate(s, task, commit) != nil
}

func duplicate(s *snapshot.Snapshot, task *execlog.Task, commit string) *diag.Finding {
	var whose string
	switch others := Sharers(s, task, commit); {
	case len(others) > 0:
		whose = "already the commit of " + diag.Some(others)
	case s.History.OnlyRecords(commit):
		whose = "a commit of the plan's records, with no work of " + task.ID + " before it"
	case s.History.BeforePlan(commit):
		whose = "from before the plan started"
	default:
		return nil
	}
	return diag.Fail("DUPLICATE_DONE_SHA", "%s is %s", git.Short(commit), whose).
		Remedy("name the commit of %s itself, merging parallel tasks one at a time;\n"+
			"if it rightly made none, the user may add --allow-duplicate-sha", task.ID)
}

// borrowedCommits finds the tasks that are logged with no commit of their own, and were not
// accepted so. Those at one commit make one finding, which the last of them has.
func borrowedCommits(s *snapshot.Snapshot) map[*execlog.Task]*diag.Finding {
	const prefix = 7 // logs also hold shortened ids
	sharing := map[string][]*execlog.Task{}
	for _, task := range s.Log.Tasks {
		commit := task.Commit()
		if len(commit) < prefix || task.Bool(execlog.SharedKey) || s.Verdict(task).Stub() {
			continue
		}
		others := sharing[commit[:prefix]]
		if others == nil || git.SameID(commit, others[0].Commit()) {
			sharing[commit[:prefix]] = append(others, task)
		}
	}
	findings := map[*execlog.Task]*diag.Finding{}
	for _, tasks := range sharing {
		findings[tasks[len(tasks)-1]] = atOneCommit(s, tasks)
	}
	return findings
}

func atOneCommit(s *snapshot.Snapshot, tasks []*execlog.Task) *diag.Finding {
	ids, last := diag.Some(execlog.IDs(tasks)), tasks[len(tasks)-1]
	// An older log cannot say that a duplicate was allowed, so there only the unlikely is an error.
	mayBeAllowed := !isGated(s.Log)
	var finding *diag.Finding
	switch {
	case git.SameID(last.Commit(), s.Log.Baseline()):
		finding = diag.Fail("BASELINE_COMMIT",
			"%s of %d were marked DONE at the commit where the plan started, which holds none of the work: %s",
			diag.Count(len(tasks), "task"), len(s.Log.Tasks), ids)
		finding.Warning = mayBeAllowed && len(tasks) == 1
	case len(tasks) > 1:
		finding = diag.Fail("SHARED_COMMIT", "%s are DONE at one commit, %s", ids, git.Short(last.Commit()))
		finding.Warning = mayBeAllowed
	default:
		return nil
	}
	return finding.At(s.Log.Where(last.Object, "done_sha")).
		Remedy("find out whether the work was done; %s", untrusted(s.Ledger))
}
