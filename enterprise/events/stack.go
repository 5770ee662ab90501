package events

import (
	"cmp"
	"slices"
	"strconv"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/read"
	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// published is a stacked phase and its pull request.
type published struct {
	plan
	phase   *execlog.Phase
	pull    *github.Pull
	created bool
}

// phaseClosed publishes a stacked phase, and reports its review there.
func (d *deliverer) phaseClosed() (proof, error) {
	whole, phase, err := d.readPhase()
	if err != nil {
		return proof{}, err
	}
	p, err := d.publish(whole, phase)
	if err != nil {
		return proof{}, err
	}
	fingerprints, err := d.report(p.plan, p.phase, p.pull)
	if err != nil {
		return proof{}, err
	}
	key := p.phase.Key()
	record := d.claim(
		"phase_key", key, "pr_number", p.pull.Number, "pr_url", p.pull.URL,
		"head_sha", p.pull.HeadSHA, "base", p.pull.Base, "marker", body.SummaryMarker(p.phase.Order()),
		"fingerprints", fingerprints, "artifact_refs", d.artifactRefs(),
	)
	made := seal(record, "meta:phases."+key+".stack.proof")
	return made, d.finish(func(meta *jsondoc.Object) {
		ensurePhase(meta, key).EnsureChild("stack").Set("fingerprints", fingerprints, "proof", record)
	})
}

func (d *deliverer) stackedPull(phase *execlog.Phase) (*github.Pull, error) {
	return d.findPull(phase.Key(), d.StackBranch(phase.Key()), true, func(*github.Pull) (bool, error) { return true, nil })
}

func blocked(format string, args ...any) *diag.Finding {
	return setback.Waiting(diag.Fail("PR_BLOCKED", format, args...))
}

// snapshot is the phase's closeout, as its event vouches for it if it has one.
func (d *deliverer) snapshot(p published) (*store.Source, error) {
	if d.event == nil {
		source, err := read.Artifact(d.W, p.dir, closeout.SnapshotFile(p.phase.Key()))
		return &source, err
	}
	return d.vouched(p.dir, journal.CloseoutSnapshot, "restore it from git, and retry the event")
}

func (d *deliverer) publish(whole plan, phase *execlog.Phase) (published, error) {
	p := published{plan: whole, phase: phase}
	snapshot, err := d.snapshot(p)
	if err == nil {
		err = d.connect()
	}
	if err != nil {
		return p, err
	}
	key, branch := p.phase.Key(), d.StackBranch(p.phase.Key())
	issue, err := d.findIssue()
	if err != nil {
		return p, err
	}
	if p.pull, err = d.stackedPull(p.phase); err != nil {
		return p, err
	}
	stack, err := d.place(p)
	if err != nil {
		return p, err
	}
	switch {
	case p.pull == nil:
		if _, err = d.push(key, stack.Base); err == nil {
			// Without an issue, because its event was skipped, there is nothing to link.
			opening := stack.Opening(snapshot.Text, d.FromTop(snapshot.Path), cmp.Or(issue, &github.Issue{}).Number)
			p.pull, p.created, err = d.openPull(p.phase, stack, opening)
		}
	case p.pull.Open:
		if p.pull.HeadSHA, err = d.push(key, ""); err == nil {
			err = d.refresh(p.pull, stack)
		}
	default:
		d.notice("PR_NOT_OPEN", p.pull.URL+" is no longer open, so nothing was pushed.")
	}
	if err != nil {
		return p, err
	}
	if p.created {
		d.notice("PR_CREATED", p.pull.URL)
	} else {
		d.notice("PR_REUSED", p.pull.URL)
	}
	// Recording the new head of a push of the records would change them again, without end.
	if !d.awaitsDrain() && d.phaseMeta(key).Child("github_pr").Text("url") == p.pull.URL {
		return p, nil
	}
	return p, d.record(func(meta *jsondoc.Object) {
		var parent any
		if stack.Parent > 0 {
			parent = stack.Parent
		}
		recordPull(meta, key, p.pull).
			Set("head", branch, "base", p.pull.Base, "parent_pr", parent, "head_sha", p.pull.HeadSHA)
		if issue != nil {
			recordIssue(meta, issue)
		}
	})
}

// place finds a phase's parent, and the branch that its pull request goes into.
func (d *deliverer) place(p published) (body.Stack, error) {
	branches := cmp.Or(d.journal.Plan.Child("phase_branches"), p.Header.Child("phase_branches"))
	stack := body.Stack{
		PlanID: d.journal.PlanID(), PhaseKey: p.phase.Key(), Phase: p.phase.Order(), Phases: len(p.Phases),
		Base: branches.Child("root_base").Text("branch"),
	}
	for position, earlier := range slices.Backward(p.Phases[:p.phase.Position]) {
		isParent := position == p.phase.Position-1
		if isParent {
			stack.Base = d.StackBranch(earlier.Key())
		}
		// A merged phase passes on the branch that it went into, which may be merged in turn.
		if stack.Base != d.StackBranch(earlier.Key()) {
			continue
		}
		pull, err := d.stackedPull(earlier)
		if err != nil {
			return stack, err
		}
		if pull != nil && isParent {
			stack.Parent = pull.Number
		}
		if pull == nil || pull.Open || p.pull != nil {
			break
		}
		if !pull.Merged {
			return stack, blocked("%s, which this phase builds on, was closed unmerged", pull.URL).
				Remedy("reopen it, or skip the event")
		}
		stack.Base = pull.Base
	}
	if p.pull != nil {
		// A base is the user's to change, and never ours.
		stack.Base = p.pull.Base
	}
	if stack.Base == "" {
		return stack, blocked("the journal does not say which branch the stack grows from").
			Remedy("recover lifecycle.json from git")
	}
	return stack, nil
}

// openPull also reports whether the pull request is new.
func (d *deliverer) openPull(phase *execlog.Phase, stack body.Stack, opening string) (*github.Pull, bool, error) {
	title := stack.PlanID + " phase " + strconv.Itoa(stack.Phase)
	pull, err := d.hub.CreatePull(d.StackBranch(phase.Key()), stack.Base, title, opening)
	if github.IsRejected(err) {
		// Someone may have opened one since we looked.
		if other, again := d.stackedPull(phase); other != nil || again != nil {
			return other, false, again
		}
	}
	return pull, true, err
}

func (d *deliverer) refresh(pull *github.Pull, stack body.Stack) error {
	refreshed, ok := stack.Refresh(pull.Body)
	if !ok {
		d.notice("STACK_BLOCK_KEPT",
			"The description of "+pull.URL+" was left as it is: it is full, or its stack markers are not one pair.")
	}
	if !ok || refreshed == pull.Body {
		return nil
	}
	return d.hub.Describe(pull, refreshed)
}
