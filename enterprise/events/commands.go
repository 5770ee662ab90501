package events

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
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
	if err != nil {
		return nil, err
	}
	if d.event = d.journal.Closing(phaseKey); d.stacked() {
		return d, nil
	}
	// The journal hears of the stack only when a phase is completed after the spec's approval.
	p, err := d.readPlan()
	if err == nil && !p.Stacked() {
		err = diag.Fail("PHASE_CLOSED_NOT_STACKED", "this plan has no branch per phase").Remedy("push its branch and open the pull request yourself")
	}
	return d, err
}

// awaitsDrain reports that the phase has an event that is still to be delivered.
func (d *delivery) awaitsDrain() bool { return d.event != nil && !d.event.Settled() }

// handedOff finds a phase whose handoff has run to its end.
func (d *delivery) handedOff(phaseKey string) (plan, *execlog.Phase, error) {
	const code = "PHASE_CLOSED_EVENT_REQUIRED"
	p, err := d.readPlan()
	if err != nil {
		return p, nil, err
	}
	at := slices.IndexFunc(p.Phases, func(phase *execlog.Phase) bool { return phase.Key() == phaseKey })
	if at < 0 {
		return p, nil, diag.Fail(code, "the plan has no %s", phaseKey).Remedy("give one of its %s", diag.Count(len(p.Phases), "phase"))
	}
	site, err := locate.At(d.W, p.dir)
	if err != nil {
		return p, nil, err
	}
	phase := p.Phases[at]
	done, err := checkout.HandedOff((&load.Plan{Location: &site.Location, Site: site, Ledger: &snapshot.Ledger{Log: p.Log}}), phase)
	if !done && err == nil {
		err = diag.Fail(code, "%s is %s, and has not been handed off", phaseKey, phase.Status()).Remedy("when its work is done: %s", d.Command("close", d.W.Show(p.dir)))
	}
	return p, phase, err
}

// ConsentPush records the user's consent to push one commit as a phase's branch.
func ConsentPush(w *world.World, root, specDir, phaseKey, commit string) (*diag.Report, error) {
	const code = "ENTERPRISE_CONSENT_INVALID"
	d, err := openPhase(w, code, root, specDir, phaseKey)
	if err != nil {
		return nil, err
	}
	branch := d.StackBranch(phaseKey)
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
	next := d.Command("enterprise", "publish-phase", d.W.Show(d.Root), d.Stored(d.Dir), phaseKey)
	if d.awaitsDrain() {
		next = d.Command("lifecycle", "drain", d.Arg())
	}
	report.Text.Line("%s may be pushed at %s. To do so: %s", branch, git.Short(commit), next)
	return report, err
}

// PublishPhase opens a closed phase's pull request, and leaves its event to a drain.
// A phase that closed before its spec was approved has none, so its review is reported here.
func PublishPhase(w *world.World, root, specDir, phaseKey string, installed func(*locate.Site) error) (*diag.Report, error) {
	d, err := openPhase(w, "ENTERPRISE_PUBLISH_INVALID", root, specDir, phaseKey)
	if err == nil {
		err = installed(d.Site)
	}
	if err != nil {
		return nil, err
	}
	whole, phase, err := d.handedOff(phaseKey)
	if err != nil {
		return nil, err
	}
	p, err := d.publish(whole, phase)
	if err == nil && d.event == nil {
		_, err = d.report(whole, phase, p.pull)
	}
	if err != nil {
		return nil, err
	}
	d.noticeIgnored(phaseKey)
	report := &diag.Report{Data: jsondoc.New("phase_key", phaseKey, "pr_number", p.pull.Number, "pr_url", p.pull.URL, "created", p.created, "notices", d.notices)}
	for _, notice := range d.notices {
		report.Text.Line("%s: %s", notice.Text("code"), notice.Text("message"))
	}
	return report, nil
}
