package execlog

import (
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
)

// Outline is a phase as the plan defines it, without its state.
type Outline struct {
	File  string
	Tasks []Entry
}

// Entry is a task as the plan defines it.
type Entry struct {
	ID, Name, File string
	Depends        []string
}

// Object is the entry as a new task. pocketto-pi puts "file" last when it read
// the task from a heading, and we write the same bytes.
func (e Entry) Object(status string, fileLast bool) *jsondoc.Object {
	object := jsondoc.New("id", e.ID, "name", e.Name)
	if !fileLast {
		object.SetText("file", e.File)
	}
	return e.update(object.Set("status", status))
}

func (e Entry) update(object *jsondoc.Object) *jsondoc.Object {
	return object.Set("name", e.Name).SetText("depends", strings.Join(e.Depends, ", ")).SetText("file", e.File)
}

// Arrange gives the log these phases. Tasks keep their state by id, and phases by position.
func (l *Log) Arrange(outlines []Outline, fileLast bool) {
	phases := make([]*jsondoc.Object, len(outlines))
	for i, outline := range outlines {
		tasks := make([]*jsondoc.Object, len(outline.Tasks))
		for j, entry := range outline.Tasks {
			if task := l.Task(entry.ID); task != nil {
				tasks[j] = entry.update(task.Object)
			} else {
				tasks[j] = entry.Object(Waiting, fileLast)
			}
		}
		phases[i] = jsondoc.New("order", i+1, "file", nil, "status", Waiting)
		if i < len(l.Phases) {
			phases[i] = l.Phases[i].Object
		}
		phases[i].Set("file", outline.File, "tasks", tasks)
	}
	l.Set("phases", phases)
	l.Header.Set("plan_type", "flat")
	if len(outlines) > 1 || strings.Contains(outlines[0].File, "phase") {
		l.Header.Set("plan_type", "phased")
	}
	if slices.ContainsFunc(outlines, func(o Outline) bool { return strings.HasPrefix(o.File, "execution-plan/phase-") }) {
		l.Header.Set("plan_file", "execution-plan/index.md")
	} else {
		l.Header.Delete("plan_file")
	}
	l.Refresh()
}

// Stack records the branch of the first phase and what it grew from.
func (l *Log) Stack(branches *jsondoc.Object, branch string) {
	l.Header.Set("phase_branches", branches)
	l.Phases[0].Set("branch", branch, "base_branch", branches.Child("root_base").Text("branch"))
}
