package events

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// specApproved leaves the plan with one issue. One that exists is never edited, but hears of a later approval.
func (d *deliverer) specApproved() (proof, error) {
	remedy := "approve the spec as it is now, which replaces this event"
	if d.journal.Closed() {
		remedy = "restore the approved text from git, and retry the event"
	}
	spec, err := d.vouched(d.Dir, "", remedy)
	if err == nil {
		err = d.connect()
	}
	if err != nil {
		return proof{}, err
	}
	id, specPath := d.journal.PlanID(), d.FromTop(spec.Path)
	text := body.PlanIssue(id, specPath, spec.Text)
	issue, err := d.findIssue()
	switch {
	case err != nil:
	case issue == nil:
		if issue, err = d.hub.CreateIssue(body.PlanTitle(id), text); err == nil {
			d.notice("ISSUE_CREATED", issue.URL)
		}
	case d.revises(issue, text):
		if _, err = d.hub.Upsert(issue.Number, body.Revision(d.event.Revision(), specPath, spec.Text)); err == nil {
			d.notice("SPEC_REVISED", "The new text is in a comment on "+issue.URL)
		}
	}
	if err != nil {
		return proof{}, err
	}
	identity := "title"
	if holdsPath := strings.Contains(issue.Body, specPath); holdsPath && strings.Contains(issue.Title, id) {
		identity = "title+full-spec-path"
	} else if holdsPath {
		identity = "full-spec-path"
	}
	var made proof
	err = d.finish(func(meta *jsondoc.Object) {
		owned := jsondoc.New("plan_id", id, "repository", d.hub.Repository(), "event_id", d.event.ID(),
			"spec_path", specPath, "identity", identity)
		made = d.issueProof(recordIssue(meta, issue).Set("ownership", owned))
		owned.Set("proof_hash", made.hash)
	})
	return made, err
}

// revises reports that the issue shows an earlier approval. One that was
// superseded may have got as far as opening it, or this event may have.
func (d *deliverer) revises(issue *github.Issue, text string) bool {
	differs := strings.TrimSpace(store.Normalise(issue.Body)) != strings.TrimSpace(text)
	return d.journal.Last(journal.SpecApproved, func(earlier *journal.Event) bool {
		return earlier.Revision() < d.event.Revision() && (differs || earlier.Status() == journal.Succeeded)
	}) != nil
}

func recordIssue(meta *jsondoc.Object, issue *github.Issue) *jsondoc.Object {
	return meta.EnsureChild("github_issue").Set("number", issue.Number, "url", issue.URL, "created_at", issue.CreatedAt)
}

// identifies ignores the rest of the body, since a spec may cite other plans.
func (d *deliverer) identifies(issue *github.Issue) bool {
	id := d.journal.PlanID()
	return issue.Trusted && (github.FirstLine(issue.Body) == body.PlanMarker(id) || issue.Title == body.PlanTitle(id))
}

// findIssue is the plan's issue, open or closed, or nil.
func (d *deliverer) findIssue() (*github.Issue, error) {
	if recorded := d.meta.Child("github_issue"); recorded.Int("number") > 0 {
		issue, err := d.hub.Issue(recorded.Int("number"))
		if err != nil || issue != nil && (recordedHere(recorded, issue.URL) || d.identifies(issue)) {
			return issue, err
		}
	}
	found, err := d.hub.PlanIssues(d.identifies)
	if len(found) > 1 && slices.ContainsFunc(found, func(issue *github.Issue) bool { return issue.Open }) {
		found = slices.DeleteFunc(found, func(issue *github.Issue) bool { return !issue.Open })
	}
	switch len(found) {
	case 0:
		return nil, err
	case 1:
		return found[0], nil
	}
	var numbers []string
	for _, issue := range found {
		numbers = append(numbers, "#"+strconv.Itoa(issue.Number))
	}
	const message = "any of these could be the plan's issue: %s"
	return nil, setback.Waiting(diag.Fail("ISSUE_MANUAL_RESOLUTION", message, diag.Some(numbers)).
		Remedy("choose one: %s", d.choose("github_issue")))
}

// recordedHere tells a record of this repository from one with the same number
// in another, such as the one that it was forked from. A number alone is the user's choice.
func recordedHere(record *jsondoc.Object, url string) bool {
	return record.Text("url") == "" || strings.EqualFold(record.Text("url"), url)
}

func (d *deliverer) choose(field string) string {
	return d.Command("meta", "set", d.Dir, field, `{"number":N}`)
}
