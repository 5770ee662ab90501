package verify

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// ListTests answers `verify --dry-run` for one task or, with no id, for all. It needs
// only the plan's text, so that the commands can be read before the plan is approved.
func ListTests(w *world.World, planDir, id string) (*diag.Report, error) {
	site, err := locate.Find(w, planDir)
	if err != nil {
		return nil, err
	}
	log, _ := read.Log(w, site.Dir)
	s, err := load.WithLog(site, log)
	if err != nil {
		return nil, err
	}
	source, err := s.Source()
	if err != nil {
		return nil, err
	}
	if source == nil {
		return nil, diag.Fail("FILE_NOT_FOUND", "this folder holds no plan").In(site.Dir).Remedy("name the plan's folder")
	}
	p, findings := plan.Parse(source)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	tasks := p.Tasks
	if id != "" {
		task := p.Task(strings.ToUpper(id))
		if task == nil {
			return nil, diag.Fail("TASK_NOT_FOUND", "the plan has no task %s", diag.Quoted(id)).In(source.Path).
				Remedy("leave the task out, to list them all")
		}
		tasks = []*plan.Task{task}
	}
	report := &diag.Report{Data: jsondoc.New("planDir", s.Typed, "dryRun", true, "commands", []any{}, "leftOut", []any{})}
	for _, task := range tasks {
		report.Text.Line("%s would run %s", task.ID, diag.Count(len(task.Commands()), "command"))
		for _, command := range task.Commands() {
			report.Text.Indented("$ ", command)
			report.Data.Append("commands", jsondoc.New("taskId", task.ID, "command", command))
		}
		showLeftOut(report, task)
		report.Warnings.Add(task.NeverRun())
	}
	return report, nil
}

func showLeftOut(report *diag.Report, task *plan.Task) {
	for _, test := range task.Tests() {
		if test.LeftOut != "" {
			report.Text.Line("left out, since %s: %s", test.LeftOut.Why(), test.Command)
			report.Data.Append("leftOut",
				jsondoc.New("taskId", task.ID, "command", test.Command, "reason", string(test.LeftOut)))
		}
	}
}
