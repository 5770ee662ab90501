package events

import (
	"maps"
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
)

// threadRecord is how the records remember a finding.
type threadRecord struct {
	Fingerprint string `json:"fingerprint"`
	Thread      string `json:"thread,omitempty"`
}

// report leaves a pull request with the phase's summary and a thread for each
// finding that can have one. It returns the findings' records.
func (d *deliverer) report(p plan, phase *execlog.Phase, pull *github.Pull) ([]threadRecord, error) {
	verdicts, findings, err := d.readReviews(p, phase)
	if err == nil {
		err = d.syncThreads(phase.Key(), pull, findings)
	}
	if err != nil {
		return nil, err
	}
	summary := body.Summary{Phase: phase.Order(), Verdicts: verdicts}
	if issue := d.meta.Child("github_issue"); recordedHere(issue, d.hub.IssueURL(issue.Int("number"))) {
		summary.Issue = issue.Int("number")
	}
	var records []threadRecord
	var threadless []body.Finding
	for _, f := range findings {
		summary.Findings = append(summary.Findings, f.Finding)
		record := threadRecord{Fingerprint: f.fingerprint}
		if f.thread != nil {
			record.Thread = f.thread.ID
		} else {
			threadless = append(threadless, f.Finding)
		}
		records = append(records, record)
	}
	slices.SortFunc(records, func(a, b threadRecord) int { return strings.Compare(a.Fingerprint, b.Fingerprint) })
	_, err = d.hub.Upsert(pull.Number, summary.String(), summary.Sequels(threadless)...)
	return records, err
}

// posted is one of the phase's threads.
type posted struct {
	*github.Thread
	body.Mark
	owned bool // surely this phase's; pocketto-pi's threads do not say whose they are
}

// recordedThreads maps the threads that meta knows to their phases.
func (d *deliverer) recordedThreads() map[string]string {
	phases := map[string]string{}
	for _, key := range d.phaseKeys() {
		phase := d.phaseMeta(key)
		for _, holder := range []*jsondoc.Object{phase, phase.Child("review"), phase.Child("stack")} {
			for _, record := range holder.Children("fingerprints") {
				phases[record.Text("thread")] = key
			}
		}
	}
	return phases
}

// threadsOf groups a phase's threads by fingerprint, oldest first.
func (d *deliverer) threadsOf(key string, pull *github.Pull) (map[string][]posted, error) {
	threads, err := d.hub.Threads(pull)
	recorded, found := d.recordedThreads(), map[string][]posted{}
	for _, thread := range threads {
		mark := body.MarkOf(thread.Body)
		owned := recorded[thread.ID] == key || thread.Trusted && mark.Plan == d.journal.PlanID() && mark.PhaseKey == key
		unclaimed := thread.Trusted && mark.PhaseKey == "" && recorded[thread.ID] == ""
		if mark.Fingerprint != "" && (owned || unclaimed) {
			found[mark.Fingerprint] = append(found[mark.Fingerprint], posted{thread, mark, owned})
		}
	}
	return found, err
}

// reach is how far from the top of its list a finding is looked for.
const reach = 200

// match gives each finding the thread that it had, though an earlier one was
// fixed and its index moved, or else a fingerprint that no other has. It returns
// the threads that are left over.
func match(findings []*finding, threads map[string][]posted) (spare []*github.Thread) {
	taken := map[string]bool{}
	adopt := func(f *finding, fingerprint string) {
		group := threads[fingerprint]
		if f.thread != nil || group == nil || taken[fingerprint] {
			return
		}
		if oldest := group[0]; oldest.Task == "" || oldest.Task == f.Task {
			f.fingerprint, f.thread = fingerprint, oldest.Thread
			taken[fingerprint] = true
		}
	}
	for _, f := range findings {
		adopt(f, f.at(f.index))
	}
	for _, f := range findings {
		for index := 0; index < reach && f.thread == nil && len(taken) < len(threads); index++ {
			adopt(f, f.at(index))
		}
	}
	for _, fingerprint := range slices.Sorted(maps.Keys(threads)) {
		for i, thread := range threads[fingerprint] {
			isDuplicate := taken[fingerprint] && i > 0
			isFixed := !taken[fingerprint] && thread.owned
			if !thread.Resolved && (isDuplicate || isFixed) {
				spare = append(spare, thread.Thread)
			}
		}
	}
	for _, f := range findings {
		for index := f.index; f.fingerprint == ""; index++ {
			if fingerprint := f.at(index); !taken[fingerprint] && threads[fingerprint] == nil {
				f.fingerprint, taken[fingerprint] = fingerprint, true
			}
		}
	}
	return spare
}

func (d *deliverer) syncThreads(key string, pull *github.Pull, findings []*finding) error {
	threads, err := d.threadsOf(key, pull)
	if err != nil {
		return err
	}
	for _, thread := range match(findings, threads) {
		if err := d.hub.Resolve(thread); err != nil {
			return err
		}
	}
	var opened []*finding
	for _, f := range findings {
		if f.thread != nil || f.line == 0 {
			continue
		}
		mark := body.Mark{Fingerprint: f.fingerprint, Plan: d.journal.PlanID(), PhaseKey: key, Task: f.Task}
		// One that GitHub will not have on its line goes with the summary.
		if err := d.hub.OpenThread(pull, f.path(), f.line, body.Thread(f.Finding, mark)); err == nil {
			opened = append(opened, f)
		} else if !github.IsRejected(err) {
			return err
		}
	}
	if opened == nil {
		return nil
	}
	// Only the list tells a thread's id.
	threads, err = d.threadsOf(key, pull)
	for _, f := range opened {
		if group := threads[f.fingerprint]; group != nil {
			f.thread = group[0].Thread
		}
	}
	return err
}
