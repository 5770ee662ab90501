package events

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/read"
	"pocketto/enterprise/setback"
)

// vouched reads the event's first artifact of a kind, or of any, to publish it. It must
// be the very text that the event vouches for, and no link may lead to a file elsewhere.
func (d *deliverer) vouched(dir, kind, remedy string) (*store.Source, error) {
	var artifact journal.Artifact
	if at := slices.IndexFunc(d.event.Artifacts(), func(a journal.Artifact) bool { return kind == "" || a.Kind == kind }); at >= 0 {
		artifact = d.event.Artifacts()[at]
	}
	file := world.Join(dir, strings.ReplaceAll(artifact.Path, `\`, "/"))
	inside, err := store.ReallyWithin(d.W, dir, file)
	if err != nil && !world.Absent(err) {
		return nil, err
	}
	var source *store.Source
	if inside && err == nil {
		if source, err = store.Read(d.W, file, "STALE_ARTIFACT"); err != nil {
			return nil, err
		}
	}
	if source == nil || !source.Is(d.journal.Version(artifact.SHA256)) {
		return nil, setback.Final(diag.Fail("STALE_ARTIFACT", "this is not the file that the event vouches for").In(file).
			Remedy("%s", remedy))
	}
	return source, nil
}

// plan is the folder and the log that the journal belongs to.
type plan struct {
	dir string
	*execlog.Log
}

func (d *deliverer) planDir() (string, error) {
	stored := cmp.Or(d.journal.Plan.Text("plan_dir"), path.Join(store.Artifacts, "plans", d.journal.PlanID()))
	return d.Locate(d.W, d.Dir, stored)
}

func (d *deliverer) readPlan() (p plan, err error) {
	if p.dir, err = d.planDir(); p.dir != "" && path.Base(p.dir) == d.journal.PlanID() {
		p.Log, err = read.Log(d.W, p.dir)
	}
	if err == nil && p.Log == nil {
		err = diag.Fail("PLAN_STATE_UNAVAILABLE", "the log of %s is not in this checkout", d.journal.PlanID()).
			Remedy("check out a branch that has it")
	}
	if err != nil {
		return p, setback.Waiting(diag.Explain(err).Lead())
	}
	if refusal := p.Shape(); refusal != nil {
		return p, setback.Waiting(refusal)
	}
	return p, nil
}

// readPhase finds the phase that the event is about.
func (d *deliverer) readPhase() (plan, *execlog.Phase, error) {
	p, err := d.readPlan()
	if err != nil {
		return p, nil, err
	}
	phase := p.FindPhase(d.event.Evidence())
	if phase == nil {
		const message = "the log no longer has the phase %s"
		return p, nil, setback.Final(diag.Fail("STALE_ARTIFACT", message, diag.Quoted(d.event.Evidence())).
			Remedy("skip the event"))
	}
	return p, phase, nil
}

func (d *deliverer) noticeIgnored(phaseKey string) {
	dir, _ := d.planDir()
	if warning := d.IgnoredAmong([]string{dir}, []string{d.Dir}, phaseKey); warning != nil {
		d.notice(warning.Code, warning.Message)
	}
}
