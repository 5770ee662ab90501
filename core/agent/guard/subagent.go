package guard

import (
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
)

// The roles of the subagents that a host runs for the pipeline.
const (
	Implementer = "implementer"
	Reviewer    = "reviewer"
)

// JudgeSubagent is Judge for a subagent at work in w.Dir. It never asks: the
// user agreed to the run, and a subagent takes no decision of theirs.
func JudgeSubagent(
	w *world.World, role, tool string, input *jsondoc.Object, decisionOf func(args []string) decision.Decision,
) Verdict {
	j := &judge{w: w, decisionOf: decisionOf, workDir: w.Dir}
	switch {
	case role == Implementer:
		j.call(tool, input)
	case tool == "git":
		if !gitOnlyReads(input.Texts("args")) {
			j.deny("A reviewer changes nothing. Read files, or give the git tool one of these as its first word: " +
				strings.Join(readingGit, ", "))
		}
	case !strings.EqualFold(tool, "bash") || !onlyReads(input.Text("command")):
		j.deny(reviewersShell)
	}
	if j.decisions != nil {
		j.deny("Only the user may decide this. Leave it, and say so in your report: " + j.decisions[0].Question)
	}
	return j.verdict()
}

const notItsOwnJudge = "An implementer records no review, progress or decision. " +
	"Commit your work and end with your report; an auditor comes next."

// The commands with which an implementer could pass its own work.
var recording = strings.Fields("review log worktree report")

// implementerWrite keeps an implementer out of the reviews and, from a worktree, out of the other checkouts.
func (j *judge) implementerWrite(file string) {
	if dir := world.Parent(file); strings.HasSuffix(dir, "/"+review.Dir) && j.isPlan(world.Parent(dir)) {
		j.deny(notItsOwnJudge)
	}
	if j.setsTheTerms(file) || j.setsTheTerms(j.followed(file)) {
		j.deny(notItsOwnAuthor)
	}
	main, rest, inWorktree := strings.Cut(j.workDir, "/"+store.WorktreeDir+"/")
	name, _, _ := strings.Cut(rest, "/")
	if own := world.Join(main, store.WorktreeDir, name); inWorktree && world.Within(main, file) && !world.Within(own, file) {
		j.deny(file + " is outside your worktree. Change the same file under " + own)
	}
}
