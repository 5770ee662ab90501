package events

import (
	"strconv"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/state"
	"pocketto/core/world"
	"pocketto/enterprise/consent"
)

// openPhase reads the arguments that consent-push and publish-phase share.
func openPhase(w *world.World, code, root, specDir, phaseKey string) (*delivery, error) {
	if n, _ := strconv.Atoi(strings.TrimPrefix(phaseKey, "phase-")); n < 1 || phaseKey != "phase-"+strconv.Itoa(n) {
		return nil, diag.Fail(code, "%s is not a phase's key", diag.Quoted(phaseKey)).Remedy("write phase-1, phase-2 and so on")
	}
	root, dir := w.Abs(root), w.Abs(specDir)
	if below := world.Join(root, w.Slashed(specDir)); !world.IsAbs(w.Slashed(specDir)) {
		if info, _ := w.Stat(below); info.IsDir() {
			dir = below
		}
	}
	if !world.Within(root, dir) {
		return nil, diag.Fail(code, "the spec's folder is not below %s", root).In(dir).Remedy("give the project's root first")
	}
	d, err := open(w, dir)
	if err == nil && !d.stacked() {
		err = diag.Fail("PHASE_CLOSED_NOT_STACKED", "no phase of this plan was completed on a branch of its own").Remedy("push the branch and open its pull request yourself")
	}
	return d, err
}

// ConsentPush records the user's consent to push one commit as a phase's branch.
func ConsentPush(w *world.World, root, specDir, phaseKey, commit string) (*diag.Report, error) {
	const code = "ENTERPRISE_CONSENT_INVALID"
	d, err := openPhase(w, code, root, specDir, phaseKey)
	if err != nil {
		return nil, err
	}
	branch := d.branchOf(phaseKey)
	heads, err := d.Git.Commits(git.BranchRef(branch))
	if err != nil {
		return nil, err
	}
	if head := heads[git.BranchRef(branch)]; head == "" || head != commit {
		return nil, diag.Fail(code, "%s is not the full id of the head of %s", diag.Quoted(commit), branch).Remedy("see %s", d.Words("git", "log", "-1", branch))
	}
	book, err := consent.Open(d.Git)
	if err != nil {
		return nil, err
	}
	approval, err := book.Give(branch, commit)
	report := &diag.Report{Data: jsondoc.New("phase", phaseKey, "push_approval", approval)}
	report.Text.Line("%s may be pushed at %s. To do so: %s", branch, git.Short(commit), d.Command("lifecycle", "drain", d.Arg()))
	return report, err
}

// PublishPhase opens a closed phase's pull request, and leaves its event to a drain.
func PublishPhase(w *world.World, root, specDir, phaseKey string, installed func(*state.Site) error) (*diag.Report, error) {
	d, err := openPhase(w, "ENTERPRISE_PUBLISH_INVALID", root, specDir, phaseKey)
	if err == nil {
		err = installed(d.Site)
	}
	if err != nil {
		return nil, err
	}
	marker, _ := w.Stat(state.HandoffMarker(d.Git, d.journal.PlanID(), phaseKey))
	if d.event = d.journal.Closing(phaseKey); d.event == nil || marker.Exists() {
		return nil, diag.Fail("PHASE_CLOSED_EVENT_REQUIRED", "%s has not been handed off", phaseKey).Remedy("close the phase first")
	}
	p, err := d.publish()
	if err != nil {
		return nil, err
	}
	d.noticeIgnored()
	report := &diag.Report{Data: jsondoc.New("phase_key", phaseKey, "pr_number", p.pull.Number, "pr_url", p.pull.URL, "created", p.created, "notices", d.notices)}
	for _, notice := range d.notices {
		report.Text.Line("%s: %s", notice.Text("code"), notice.Text("message"))
	}
	return report, nil
}
