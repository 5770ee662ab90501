package guard

import (
	"slices"
	"strings"

	"pocketto/core/gate"
	"pocketto/core/jsondoc"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/core/world"
)

// The roles of the subagents that a host runs for the pipeline.
const (
	Implementer = "implementer"
	Reviewer    = "reviewer"
)

// JudgeSubagent is Judge for a subagent at work in w.Dir. It never asks: the
// user agreed to the run, and a subagent takes no decision of theirs.
func JudgeSubagent(w *world.World, role, tool string, input *jsondoc.Object, decisionOf func(args []string) gate.Decision) Verdict {
	j := &judge{w: w, decisionOf: decisionOf, workDir: w.Dir}
	if role == Implementer {
		j.call(tool, input)
	} else if tool != "git" || !GitOnlyReads(input.Texts("args")) {
		j.deny("A reviewer changes nothing. Read files, or give the git tool one of these as its first word: " + strings.Join(readingGit, ", "))
	}
	return j.verdict()
}

var readingGit = strings.Fields("diff show log grep blame status ls-files ls-tree cat-file rev-parse rev-list merge-base")

// GitOnlyReads judges the arguments of a reviewer's git. It also refuses the options
// that write a file or start a program, which git accepts abbreviated.
func GitOnlyReads(args []string) bool {
	return len(args) > 0 && slices.Contains(readingGit, args[0]) && !slices.ContainsFunc(args, func(arg string) bool {
		pager := args[0] == "grep" && isFlag(arg) && arg[1] != '-' && strings.Contains(arg, "O")
		return pager || strings.HasPrefix(arg, "--out") || strings.HasPrefix(arg, "--op") || strings.HasPrefix(arg, "--ext-")
	})
}

const notItsOwnJudge = "An implementer records no review, progress or decision. Commit your work and end with your report; an auditor comes next."

// The commands with which an implementer could pass its own work.
var recording = strings.Fields("review log worktree report")

// implementerWrite keeps an implementer out of the reviews and, from a worktree, out of the other checkouts.
func (j *judge) implementerWrite(file string) {
	if dir := world.Parent(file); strings.HasSuffix(dir, "/"+review.Dir) && j.isPlan(world.Parent(dir)) {
		j.deny(notItsOwnJudge)
	}
	main, rest, inWorktree := strings.Cut(j.workDir, "/"+store.WorktreeDir+"/")
	name, _, _ := strings.Cut(rest, "/")
	if own := world.Join(main, store.WorktreeDir, name); inWorktree && world.Within(main, file) && !world.Within(own, file) {
		j.deny(file + " is outside your worktree. Change the same file under " + own)
	}
}
