package packet

import (
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// Range is the changes that an auditor judges.
type Range struct {
	Base    string   `json:"base" empty:"null"` // null when the commits are not one unbroken line
	Head    string   `json:"head"`
	Commits []string `json:"commits"` // newest first
	Files   []string `json:"files"`
	Command string   `json:"command"` // shows them
}

func rangeOf(s *load.Plan, work *snapshot.Work) *Range {
	changes := &Range{Head: work.Commit, Files: work.Files}
	changes.Command, changes.Base = diff(s, work.Commits)
	for _, commit := range work.Commits {
		changes.Commits = append(changes.Commits, commit.ID)
	}
	return changes
}

const withoutRecords = " -- ':/' ':(top,glob,exclude)**/docs/pocket/plans/**'" +
	" ':(top,glob,exclude)**/docs/pocket/spec/**'"

// diff is the command that shows some commits, newest first, and no others' changes.
func diff(s *load.Plan, commits []*git.Commit) (command, base string) {
	if len(commits) == 0 {
		return "", ""
	}
	if unbroken(commits) {
		base = commits[len(commits)-1].Parents[0]
		return "git diff " + git.Short(base) + ".." + git.Short(commits[0].ID) + withoutRecords, base
	}
	words := []string{"git", "show"}
	// A correction that is a merge stands for all that it brought in.
	if len(s.History.Files(commits...)) == 0 {
		words = append(words, "-m", "--first-parent")
	}
	for _, commit := range slices.Backward(commits) {
		words = append(words, git.Short(commit.ID))
	}
	return strings.Join(words, " ") + withoutRecords, ""
}

// unbroken reports commits of which each has one parent, which is the next in the list.
func unbroken(commits []*git.Commit) bool {
	for i, commit := range commits {
		oldest := i+1 == len(commits)
		if len(commit.Parents) != 1 || !oldest && commit.Parents[0] != commits[i+1].ID {
			return false
		}
	}
	return true
}
