package events

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
	"pocketto/enterprise/consent"
)

// openPhase reads the arguments that consent-push and publish-phase share.
func openPhase(w *world.World, code, root, specDir, phaseKey string) (*deliverer, error) {
	if n, _ := strconv.Atoi(strings.TrimPrefix(phaseKey, "phase-")); n < 1 || phaseKey != "phase-"+strconv.Itoa(n) {
		return nil, diag.Fail(code, "%s is not a phase's key", diag.Quoted(phaseKey)).
			Remedy("write phase-1, phase-2 and so on")
	}
	root, dir := w.Abs(root), w.Abs(specDir)
	if below := world.Join(root, w.Slashed(specDir)); !world.IsAbs(w.Slashed(specDir)) {
		if info, _ := w.Stat(below); info.IsDir() {
			dir = below
		}
	}
	if !world.Within(root, dir) {
		return nil, diag.Fail(code, "the spec's folder is not below %s", root).In(dir).
			Remedy("give the project's root first")
	}
	d, err := open(w, dir)
	if err != nil {
		return nil, err
	}
	d.event = d.journal.Closing(phaseKey)
	if d.stacked() {
		return d, nil
	}
	// The journal hears of the stack only when a phase is completed after the spec's approval.
	p, err := d.readPlan()
	if err == nil && !p.Stacked() {
		err = diag.Fail("PHASE_CLOSED_NOT_STACKED", "this plan has no branch per phase").
			Remedy("push its branch and open the pull request yourself")
	}
	return d, err
}

// awaitsDrain reports that the phase has an event that is still to be delivered.
func (d *deliverer) awaitsDrain() bool { return d.event != nil && !d.event.Settled() }

// handedOff finds a phase whose handoff has run to its end.
func (d *deliverer) handedOff(phaseKey string) (plan, *execlog.Phase, error) {
	const code = "PHASE_CLOSED_EVENT_REQUIRED"
	p, err := d.readPlan()
	if err != nil {
		return p, nil, err
	}
	at := slices.IndexFunc(p.Phases, func(phase *execlog.Phase) bool { return phase.Key() == phaseKey })
	if at < 0 {
		return p, nil, diag.Fail(code, "the plan has no %s", phaseKey).
			Remedy("give one of its %s", diag.Count(len(p.Phases), "phase"))
	}
	site, err := locate.At(d.W, p.dir)
	if err != nil {
		return p, nil, err
	}
	phase := p.Phases[at]
	loaded := &load.Plan{Location: &site.Location, Site: site, Ledger: &snapshot.Ledger{Log: p.Log}}
	done, err := checkout.HandedOff(loaded, phase)
	if !done && err == nil {
		err = diag.Fail(code, "%s is %s, and has not been handed off", phaseKey, phase.Status()).
			Remedy("when its work is done: %s", d.Command("close", d.W.Show(p.dir)))
	}
	return p, phase, err
}

// PushConsent is the result of `enterprise consent-push`.
type PushConsent struct {
	diag.Outcome
	Phase    string        `json:"phase"`
	Approval consent.Given `json:"push_approval"`

	branch string
	pusher string // the command that now pushes it
}

// Print says how to go on.
func (c *PushConsent) Print(text *diag.Text) {
	text.Line("%s may be pushed at %s. To do so: %s", c.branch, git.Short(c.Approval.Commit), c.pusher)
}

// ConsentPush records the user's consent to push one commit as a phase's branch.
func ConsentPush(w *world.World, root, specDir, phaseKey, commit string) (*PushConsent, error) {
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
		return nil, diag.Fail(code, "%s is not the full id of the head of %s", diag.Quoted(commit), branch).
			Remedy("see %s", d.Words("git", "log", "-1", branch))
	}
	book, err := consent.Open(d.Git)
	if err != nil {
		return nil, err
	}
	result := &PushConsent{Phase: phaseKey, branch: branch}
	result.Approval, err = book.Give(branch, commit)
	result.pusher = d.Command("enterprise", "publish-phase", d.W.Show(d.Root), d.Stored(d.Dir), phaseKey)
	if d.awaitsDrain() {
		result.pusher = d.Command("lifecycle", "drain", d.Arg())
	}
	return result, err
}

// PublishedPhase is the result of `enterprise publish-phase`.
type PublishedPhase struct {
	diag.Outcome
	PhaseKey string            `json:"phase_key"`
	Number   int               `json:"pr_number"`
	URL      string            `json:"pr_url"`
	Created  bool              `json:"created"`
	Notices  []delivery.Notice `json:"notices"`
}

// Print gives a line to each notice.
func (p *PublishedPhase) Print(text *diag.Text) {
	for _, notice := range p.Notices {
		text.Line("%s: %s", notice.Code, notice.Message)
	}
}

// PublishPhase opens a closed phase's pull request, and leaves its event to a drain.
// A phase that closed before its spec was approved has none, so its review is reported here.
func PublishPhase(
	w *world.World, root, specDir, phaseKey string, installed func(*locate.Site) error,
) (*PublishedPhase, error) {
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
	return &PublishedPhase{
		PhaseKey: phaseKey, Number: p.pull.Number, URL: p.pull.URL, Created: p.created, Notices: d.notices,
	}, nil
}
