// Package packet writes the complete prompt for an implementer, an auditor or a phase pass.
package packet

import (
	"fmt"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/markdown"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/step"
)

// prompt builds Markdown.
type prompt struct{ strings.Builder }

func (p *prompt) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *prompt) section(title string) { p.line("\n## %s\n", title) }

func (p *prompt) findings(findings []review.Finding) {
	for _, f := range findings {
		p.line("- %s %s", f.ID(), diag.Printable(f.Summary()))
	}
}

// Build makes the prompt for a task or, given a phase's key, for a phase. An empty role is the usual one.
func Build(w *world.World, planDir, subject string, role step.Role) (*diag.Report, error) {
	s, err := load.Open(w, planDir)
	if err != nil {
		return nil, err
	}
	if role == "" {
		role = step.Implementer
	}
	var p prompt
	report := &diag.Report{Data: jsondoc.New("planDir", s.Typed)}
	phase := s.PhaseNamed(subject)
	if task := s.Log.Task(subject); task != nil && role == step.PhaseReviewer {
		phase = task.Phase
	}
	if phase != nil {
		err = p.forPhase(s, phase, role, report.Data)
	} else {
		err = p.forTask(s, subject, role, report.Data)
	}
	report.Data.Set("prompt", p.String())
	report.Text.Indented("", p.String())
	return report, err
}

func (p *prompt) forTask(s *load.Plan, id string, role step.Role, data *jsondoc.Object) error {
	work, err := s.FindWork(id)
	if err != nil {
		return err
	}
	packet, err := s.CurrentPacket(work.Task)
	if err != nil {
		return err
	}
	data.Set("taskId", work.Task.ID, "role", string(role), "dir", s.WorkDir(work.Worktree))
	if role == step.Auditor {
		if err := gate.Audit(s.Snapshot, work, packet).Err(); err != nil {
			return err
		}
		data.Set("sha", work.Commit, "range", p.audit(s, work, packet))
		return nil
	}
	if err := gate.Dispatch(s.Snapshot, work, packet).Err(); err != nil {
		return err
	}
	dirt, err := checkout.CodeDirt(s, work.Worktree)
	p.implement(s, work, packet, dirt)
	return err
}

func (p *prompt) implement(s *load.Plan, work *snapshot.Work, packet *plan.Task, dirt []string) {
	p.line("Implement one task of %q. Work in %s, and only on what this packet asks.\n", s.Feature(), s.WorkDir(work.Worktree))
	p.line("%s\n\n%s", packet.Heading(), packet.Body())
	if tree := work.Worktree; tree != nil {
		parent := tree.Tip
		if len(work.Commits) > 0 {
			parent = work.Commits[len(work.Commits)-1].FirstParent()
		}
		p.section("WORKTREE")
		p.line("Path: %s\nBranch: %s\nParent SHA: %s\n", tree.Path, tree.Branch, parent)
		p.line("Other tasks run beside this one. Stay in this folder and on this branch.")
		if gate.Conflicted(tree) {
			p.section("MERGE CONFLICT")
			p.line("The work passed its audit, but conflicts with what was merged since, in %s.", diag.Printable(diag.Some(tree.Note.Child("conflict").Texts("files"))))
			p.line("Run `git merge %s` here, resolve it so that both sides' behaviour holds, and commit.", s.History.Head)
		}
	}
	p.fixRound(s, work)
	if len(dirt) > 0 {
		p.section("UNCOMMITTED")
		p.line("Already there: %s. Go on from what is this task's. Discard nothing else: if it is in the way, report BLOCKED.", diag.Printable(diag.Some(dirt)))
	}
	p.closing()
}

func (p *prompt) fixRound(s *load.Plan, work *snapshot.Work) {
	if gate.Empty(work) || !gate.NeedsFix(s.Snapshot, work) {
		return
	}
	p.section("FIX ROUND")
	p.line("The work so far is committed. Fix the following in new commits. If an earlier fix failed, change the approach.\n")
	p.failures(work.Run)
	if verdict := s.Verdict(work.Task); verdict.Fails() {
		if p.findings(verdict.Findings()); len(review.Blocking(verdict.Findings())) == 0 {
			p.line("%s", markdown.Fence(verdict.Text("fix_instructions")))
		}
	}
}

func (p *prompt) closing() {
	p.section("REPORT")
	p.line("Commit all your changes, by path. Do not edit, stage or commit anything under docs/pocket/, and do not rewrite existing commits.")
	p.line("End with one word and a few lines: DONE, DONE_WITH_CONCERNS (which), NEEDS_CONTEXT (what), or BLOCKED (the decision or access that a person must give).")
}

// diff is the command that shows some commits, newest first, and no others' changes.
func diff(s *load.Plan, commits []*git.Commit) (command, base string) {
	var ids []string
	line := true
	for i, commit := range commits {
		ids = append([]string{git.Short(commit.ID)}, ids...)
		line = line && len(commit.Parents) == 1 && (i+1 == len(commits) || commit.Parents[0] == commits[i+1].ID)
	}
	const records = " -- ':/' ':(top,glob,exclude)**/docs/pocket/plans/**' ':(top,glob,exclude)**/docs/pocket/spec/**'"
	switch {
	case len(commits) == 0:
		return "", ""
	case line:
		base = commits[len(commits)-1].Parents[0]
		return "git diff " + git.Short(base) + ".." + git.Short(commits[0].ID) + records, base
	}
	// A correction that is a merge stands for all that it brought in.
	show := "git show "
	if len(s.History.Files(commits...)) == 0 {
		show += "-m --first-parent "
	}
	return show + strings.Join(ids, " ") + records, ""
}

func (p *prompt) failures(run review.Run) {
	for _, failure := range run.Failures() {
		p.line("This command %s:\n%s", failure.Text("summary"), markdown.Fence(failure.Text("command")))
	}
}
