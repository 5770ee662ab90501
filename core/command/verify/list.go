package verify

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Listed is the result of `verify --dry-run`.
type Listed struct {
	diag.Outcome
	PlanDir  string        `json:"planDir"`
	DryRun   bool          `json:"dryRun"`
	Commands []TaskCommand `json:"commands"`
	LeftOut  []LeftOut     `json:"leftOut"`

	tasks []*plan.Task
}

// Print gives the text.
func (r *Listed) Print(text *diag.Text) {
	for _, task := range r.tasks {
		text.Line("%s would run %s", task.ID, diag.Count(len(task.Commands()), "command"))
		for _, command := range task.Commands() {
			text.Indented("$ ", command)
		}
		printLeftOut(text, leftOutOf(task))
	}
}

// ListTests answers `verify --dry-run` for one task or, with no id, for all. It needs
// only the plan's text, so that the commands can be read before the plan is approved.
func ListTests(w *world.World, planDir, id string) (*Listed, error) {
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
	result := &Listed{PlanDir: s.Typed, DryRun: true, tasks: tasks}
	for _, task := range tasks {
		for _, command := range task.Commands() {
			result.Commands = append(result.Commands, TaskCommand{task.ID, command})
		}
		result.LeftOut = append(result.LeftOut, leftOutOf(task)...)
		result.Warnings.Add(task.NeverRun())
	}
	return result, nil
}
