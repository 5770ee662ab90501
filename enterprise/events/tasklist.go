package events

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/read"
	"pocketto/enterprise/body"
	"pocketto/enterprise/setback"
)

// planClosed posts the final task list on the plan's issue, open or not.
func (d *deliverer) planClosed() (proof, error) {
	p, err := d.readPlan()
	if err != nil {
		return proof{}, err
	}
	unfinished := func(phase *execlog.Phase) bool { return phase.Status() != execlog.Done }
	if p.Status() != execlog.Done || slices.ContainsFunc(p.Phases, unfinished) {
		return proof{}, setback.Waiting(diag.Fail("PLAN_NOT_CLOSED", "the log does not show the plan as DONE").
			Remedy("%s", d.Command("lifecycle", "repair", d.Dir)))
	}
	if err := d.connect(); err != nil {
		return proof{}, err
	}
	issue, err := d.findIssue()
	if issue == nil && err == nil {
		err = setback.Waiting(diag.Fail("ISSUE_REQUIRED", "the plan has no issue in %s", d.hub.Repository()).
			Remedy("skip the event, or name one: %s", d.choose("github_issue")))
	}
	if err != nil {
		return proof{}, err
	}
	tasklist := body.Tasklist(p.Log, d.FromTop(p.dir))
	comment, err := d.hub.Upsert(issue.Number, tasklist)
	if err == nil {
		err = d.noteInCloseout(p, issue.Number)
	}
	if err != nil {
		return proof{}, err
	}
	if p.Stacked() && len(p.Phases) > 0 {
		d.notice("RECORDS_NOT_PUSHED", "The last pull request lacks the closed plan's records. Commit them, and run `"+
			d.Words("enterprise", "publish-phase", ".", d.Stored(d.Dir), p.Phases[len(p.Phases)-1].Key())+"`.")
	}
	record := d.claim(
		"revision", d.event.Revision(), "issue_number", issue.Number, "issue_url", issue.URL,
		"marker", body.TasklistMarker, "comment_id", comment, "body_sha256", store.Hash(tasklist),
		"final_state", finalState(p.Log), "artifact_refs", d.artifactRefs(),
	)
	made := seal(record, tasklistRef)
	return made, d.finish(func(meta *jsondoc.Object) { recordIssue(meta, issue).Set("tasklist", record) })
}

func finalState(log *execlog.Log) *jsondoc.Object {
	var phases []*jsondoc.Object
	for _, phase := range log.Phases {
		var tasks []*jsondoc.Object
		for _, task := range phase.Tasks {
			tasks = append(tasks,
				jsondoc.New("id", task.Get("id"), "status", task.Get("status"), "done_sha", task.Get("done_sha")))
		}
		phases = append(phases, jsondoc.New("file", phase.Get("file"), "status", phase.Get("status"), "tasks", tasks))
	}
	return jsondoc.New("status", log.Header.Get("status"), "phases", phases)
}

func (d *deliverer) noteInCloseout(p plan, issue int) error {
	folder, err := store.PlanGuard.Lock(d.W, p.dir)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	account, err := read.Closeout(d.W, p.dir)
	if err != nil || account.Has(body.CloseoutKey) {
		return err
	}
	account, err = account.With("# Closeout — "+d.journal.PlanID()+"\n",
		"On GitHub", body.CloseoutKey, body.CloseoutFacts(issue, len(p.Phases)))
	if err != nil {
		return err
	}
	return folder.Write(closeout.File, account.Raw())
}
