package events

import (
	"strconv"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

func (d *deliverer) stacked() bool {
	return d.journal.Plan.Child("phase_branches").Text("mode") == "stacked"
}

// phaseComplete reports a phase's review on the pull request that the user opened.
func (d *deliverer) phaseComplete() (proof, error) {
	if d.stacked() {
		return proof{deferredRef, hash(d.claim("deferred", "phase-closed"))}, d.finish(func(*jsondoc.Object) {})
	}
	p, phase, err := d.readPhase()
	if err == nil {
		err = d.connect()
	}
	if err != nil {
		return proof{}, err
	}
	key, branch := phase.Key(), d.journal.Plan.Text("branch")
	// One that was merged without this phase is an older one of a branch with the same name.
	pull, err := d.findPull(key, branch, false, func(old *github.Pull) (bool, error) {
		if !old.Merged {
			return false, nil
		}
		return d.holds(old, p, phase)
	})
	held := false
	if pull != nil && err == nil {
		held, err = d.holds(pull, p, phase)
	}
	switch {
	case err != nil:
		return proof{}, err
	case held:
	case pull != nil && pull.Open:
		return proof{}, d.pushFirst(pull, phase)
	case branch == d.hub.Trunk:
		d.notice("NO_PULL_REQUEST", "The work is on the default branch, so there is no pull request to report on.")
		return proof{}, d.finish(func(*jsondoc.Object) {})
	default:
		const message = "%s has no pull request with %s of the branch %s"
		return proof{}, setback.Waiting(diag.Fail("PR_REQUIRED", message, d.hub.Repository(), key, branch).
			Remedy("push and open one (the create-pr skill does), or skip the event"))
	}
	fingerprints, err := d.report(p, phase, pull)
	if err != nil {
		return proof{}, err
	}
	record := d.claim("phase_key", key, "phase_number", phase.Order(), "artifact_refs", d.artifactRefs(),
		"pr_number", pull.Number, "pr_url", pull.URL, "marker", body.SummaryMarker(phase.Order()), "fingerprints", fingerprints)
	made := seal(record, "meta:phases."+key+".github_pr+meta:phases."+key+".review.fingerprints")
	return made, d.finish(func(meta *jsondoc.Object) {
		recordPull(meta, key, pull)
		ensurePhase(meta, key).EnsureChild("review").Set("fingerprints", fingerprints, "proof", record)
	})
}

func recordPull(meta *jsondoc.Object, key string, pull *github.Pull) *jsondoc.Object {
	return ensurePhase(meta, key).EnsureChild("github_pr").Set("number", pull.Number, "url", pull.URL)
}

// findPull is a phase's recorded pull request in any state, or else the one that
// is open for its branch, or else the newest that is no longer open and still counts.
func (d *deliverer) findPull(key, branch string, stacked bool, counts func(*github.Pull) (bool, error)) (*github.Pull, error) {
	var closed *github.Pull
	if recorded := d.phaseMeta(key).Child("github_pr"); recorded.Int("number") > 0 {
		pull, err := d.hub.Pull(recorded.Int("number"))
		if err != nil {
			return nil, err
		}
		ofBranch := pull != nil && pull.Head == branch && !pull.Fork
		if pull != nil && recordedHere(recorded, pull.URL) && (ofBranch || !stacked) {
			current := pull.Open
			if pull.Merged {
				current, err = counts(pull)
			}
			if current || err != nil {
				return pull, err
			}
			closed = pull // the user may have opened another in its place
		}
	}
	pulls, err := d.hub.Pulls(branch)
	if err != nil {
		return nil, err
	}
	var open []string
	var found *github.Pull
	for _, pull := range pulls {
		if pull.Open {
			found, open = pull, append(open, "#"+strconv.Itoa(pull.Number))
		}
	}
	if len(open) > 1 {
		const message = "any of these could be the pull request of %s: %s"
		return nil, setback.Waiting(diag.Fail("PR_MANUAL_RESOLUTION", message, key, diag.Some(open)).
			Remedy("choose one: %s", d.choose("phases."+key+".github_pr")))
	}
	if found != nil {
		return found, nil
	}
	for _, pull := range pulls {
		if current, err := counts(pull); current || err != nil {
			return pull, err
		}
	}
	return closed, nil
}
