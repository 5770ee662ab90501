package status

import (
	"fmt"
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
)

// Show describes one plan task by task or, for any other path, every plan of its project.
func Show(w *world.World, typed string, brief bool) (*diag.Report, error) {
	site, err := locate.Find(w, typed)
	if err != nil {
		return nil, err
	}
	sites, single := []*locate.Site{site}, isPlan(site)
	if !single {
		if sites, err = locate.Plans(w, site.Dir); err != nil {
			return nil, err
		}
	}
	v := view{Report: &diag.Report{}, colour: w.Terminal && w.Env("NO_COLOR") == "" && w.Env("TERM") != "dumb"}
	summaries, width := make([]*summary, len(sites)), 0
	plans := make([]*jsondoc.Object, len(sites))
	for i, site := range sites {
		summaries[i], width = summarise(site), max(width, len([]rune(site.ID())))
		if plans[i] = summaries[i].json(); summaries[i].problem != nil && !brief {
			v.Warnings.Add(summaries[i].problem.AsWarning())
		}
	}
	v.Data = jsondoc.New("plans", plans)
	if brief {
		text := resume(summaries, single)
		v.Data.Set("brief", text)
		v.Text.Indented("", text)
		return v.Report, nil
	}
	for _, s := range summaries {
		v.Text.Line("%-*s  %s %s", width, s.ID(), v.paint(s.stage, 12), s.progress())
	}
	if len(sites) == 0 {
		v.Text.Line("There is no plan in %s/plans.", store.Artifacts)
	} else if single && summaries[0].log() != nil {
		err = v.detail(summaries[0].snapshot, plans[0])
	}
	return v.Report, err
}

func isPlan(site *locate.Site) bool {
	for _, name := range []string{execlog.File, "execution-plan", "execution-plan.md"} {
		if info, _ := site.W.Stat(site.Path(name)); info.Exists() {
			return true
		}
	}
	return strings.HasSuffix(path.Dir(site.Dir), "/"+store.Artifacts+"/plans")
}

type view struct {
	*diag.Report
	colour bool
}

var colours = map[string]string{
	execlog.Done: "32", "closed": "32", execlog.Review: "36", "review": "36", "executing": "33",
	execlog.Blocked: "31", "damaged": "31", "abandoned": "2", "old-pipeline": "2",
}

func (v view) paint(word string, width int) diag.Styled {
	padded := fmt.Sprintf("%-*s", width, diag.Printable(word))
	if v.colour && colours[word] != "" {
		padded = "\x1b[" + colours[word] + "m" + padded + "\x1b[0m"
	}
	return diag.Styled(padded)
}

func (v view) detail(s *load.Plan, data *jsondoc.Object) error {
	// Ids become file names, so only a sound log leads to reviews.
	reviews := snapshot.NoReviews(s.Dir)
	if s.Log.Shape() == nil {
		var err error
		if reviews, err = s.ReadReviews(); err != nil {
			return err
		}
	}
	if reason := s.Log.Header.Text("abandoned_reason"); reason != "" {
		v.Text.Line("Abandoned: %s", reason)
	}
	for _, phase := range s.Log.Phases {
		pass, remark := reviews.Pass(phase), ""
		if pass.ByUser() != "" {
			remark = "; passed by the user: " + pass.ByUser()
		}
		v.Text.Line("\nPhase %d: %s (%s%s)", phase.Order(), v.paint(phase.Status(), 0), phase.File(), remark)
		var tasks []*jsondoc.Object
		for _, task := range phase.Tasks {
			tasks = append(tasks, v.task(s, task, reviews.Verdict(task)))
		}
		for _, correction := range phase.Corrections {
			v.Text.Line("  correction %s", strings.TrimSpace(git.Short(correction.Commit())+" "+correction.ForTask()))
		}
		data.Append("phases", jsondoc.New(
			"order", phase.Order(), "file", phase.File(), "status", phase.Status(), "pass", jsondoc.OrNull(pass.Status()),
			"byUser", jsondoc.OrNull(pass.ByUser()), "tasks", tasks, "corrections", phase.List("corrections"),
		))
	}
	return nil
}

func (v view) task(s *load.Plan, task *execlog.Task, verdict *review.Verdict) *jsondoc.Object {
	var remarks, waiting []string
	for _, dependency := range s.Depends(task) {
		if !dependency.IsDone() && !task.IsDone() {
			waiting = append(waiting, dependency.ID)
		}
	}
	remark := func(applies bool, text string) {
		if applies {
			remarks = append(remarks, text)
		}
	}
	remark(task.Commit() != "", git.Short(task.Commit()))
	remark(waiting != nil, "waits for "+diag.Some(waiting))
	remark(task.Text("blocked_reason") != "", task.Text("blocked_reason"))
	remark(verdict.ByUser() != "", "passed by the user: "+verdict.ByUser())
	remark(verdict.Fails() || verdict.Passes() && !task.IsDone(), verdict.Overall())
	remark(verdict.Problem != nil && s.Log.Generation() == execlog.Pipeline, "verdict invalid")
	line := task.Name()
	if remarks != nil {
		line += " (" + strings.Join(remarks, "; ") + ")"
	}
	v.Text.Line("  %-4s %s %s", task.ID, v.paint(task.Status(), 8), line)
	return jsondoc.New(
		"id", task.ID, "name", task.Name(), "status", task.Status(), "doneSha", jsondoc.OrNull(task.Commit()), "waitsFor", waiting,
		"reason", task.Get("blocked_reason"), "verdict", jsondoc.OrNull(verdict.Overall()), "byUser", jsondoc.OrNull(verdict.ByUser()),
	)
}
