package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

// stray is a line that looks like a task's heading but did not become one.
type stray struct {
	heading
	line int
}

// readTasks collects the section's tasks, and reports every line that looks
// like a task and would otherwise be lost.
func (p *Plan) readTasks() diag.List {
	var findings diag.List
	var strays []stray
	var current *Task
	byID := map[string]*Task{}
	for i, line := range p.Doc.Lines {
		h, like := taskLike(line)
		inSection := i >= p.first && i < p.end
		switch {
		case !like:
			if inSection && line.Kind == markdown.Heading && hasDependency(line.Text) {
				findings.Add(p.notATask(i, current))
			}
		case !inSection || h.problem(line) != "":
			strays = append(strays, stray{h, i})
		default:
			if current != nil {
				current.closeAt(i)
			}
			current = p.newTask(h, i, &findings)
			if first := byID[current.ID]; first != nil {
				findings.Add(current.Duplicates(first))
				continue
			}
			byID[current.ID] = current
			p.Tasks = append(p.Tasks, current)
		}
		if len(p.Tasks)+len(strays)+len(findings) > 2*MaxTasks || len(p.Tasks) > MaxTasks {
			p.Tasks = nil
			return diag.List{diag.Fail("LIMIT_EXCEEDED", "the plan has more than the limit of 5,000 tasks").
				At(p.Doc.At(i, 0)).Remedy("split it into several plans")}
		}
	}
	if current != nil {
		current.closeAt(p.end)
	}
	if strays == nil {
		return findings
	}
	suspects := p.suspectFences()
	for _, s := range strays {
		findings.Add(p.judge(s, byID, suspects))
	}
	return findings
}

// Duplicates refuses a task that has the id of an earlier one.
func (t *Task) Duplicates(first *Task) *diag.Finding {
	return diag.Fail("DUPLICATE_TASK_ID", "%s is defined twice", t.ID).At(t.Place).
		See(first.Place, "first defined here").Remedy("give one of the two an unused number")
}

func (p *Plan) newTask(h heading, line int, findings *diag.List) *Task {
	task := &Task{ID: idOf(h.number), doc: p.Doc, first: line + 1, Place: p.Doc.At(line, 0)}
	task.Number, _ = strconv.Atoi(h.number)
	task.Name, task.Annotation = h.split()
	start := strings.LastIndex(task.Place.Source, task.Annotation)
	// Counting columns afresh for each reference would be quadratic on a long line.
	place, counted := p.Doc.At(line, start), 0
	problems := task.readAnnotation(func(at int) diag.Place {
		if at < counted {
			place, counted = p.Doc.At(line, start), 0
		}
		place.Column, counted = place.Column+len([]rune(task.Annotation[counted:at])), at
		return place
	})
	if at := dependencyAt(task.Name); at >= 0 {
		problems = slices.DeleteFunc(problems, func(f *diag.Finding) bool { return f.Rule == noDependency })
		findings.Add(diag.Fail("BAD_ANNOTATION", "this dependency stands inside the task's name, where it has no effect").
			At(p.Doc.At(line, strings.Index(task.Place.Source, task.Name)+at)).
			Remedy("end the heading with all its groups, each in square brackets: `… [depends: T1] [test-risk]`"))
	}
	findings.Add(problems...)
	task.Name, task.Annotation = cmp.Or(diag.Name(task.Name), task.ID), diag.Name(task.Annotation)
	return task
}

func (p *Plan) notATask(line int, owner *Task) *diag.Finding {
	_, title := markdown.SplitHeading(p.Doc.Lines[line].Text)
	label, rest, found := strings.Cut(title, ":")
	if found && hasPrefixFold(label+" ", "task ") && len(strings.Fields(label)) <= 2 {
		return diag.Fail("BAD_TASK_HEADING", "a task's heading needs a number, in the digits 0 to 9").
			Named("task-heading").At(p.Doc.At(line, 0)).
			Remedy("write the line `### Task <unused number>:%s`", diag.Shorten(rest, 400))
	}
	fate := "belongs to no task"
	if owner != nil {
		fate = "becomes part of the packet of Task " + owner.ID[1:]
	}
	return diag.Warn("not-a-task", "%s has an annotation but is not a task, so it %s", diag.Quoted(title), fate).
		At(p.Doc.At(line, 0)).
		Remedy("to schedule it, start the heading with `### Task <unused number>:`")
}

// judge decides whether a stray line is a lost task or only text.
func (p *Plan) judge(s stray, tasks map[string]*Task, suspects map[int]bool) *diag.Finding {
	line, id := p.Doc.Lines[s.line], idOf(s.number)
	unknown, inSection := tasks[id] == nil, s.line >= p.first && s.line < p.end
	lost := func(format string, args ...any) *diag.Finding {
		p.Refused[id] = true
		return diag.Fail("BAD_TASK_HEADING", format, args...).Named("task-heading").At(p.Doc.At(s.line, 0))
	}
	opener := p.Doc.At(line.Opener, 0)
	switch {
	case line.Literal() && s.level == 0:
		return nil
	case line.Kind == markdown.Fenced:
		if line.Open || unknown && (suspects[line.Opener] || p.totalCounts(s, tasks)) {
			return lost("this task is swallowed by a code fence that is not closed").See(opener, "the fence opens here").
				Remedy("close the fence above the task; to quote a fence, put a longer one around it")
		}
		return nil
	case line.Kind == markdown.Comment && !line.Open:
		if unknown && inSection {
			return diag.Warn("commented-task", "%s is inside a comment and is left out", id).At(p.Doc.At(s.line, 0)).
				Remedy("delete the task, or take it out of the comment")
		}
		return nil
	case !unknown && (!inSection || !s.isPlainlyTask()):
		return nil
	case line.Kind == markdown.Comment || line.Kind == markdown.HTML:
		return lost("this task is swallowed by an HTML block").See(opener, "the block opens here").
			Remedy("close the block, and leave a blank line above the task")
	case !inSection:
		return lost("this task stands outside the `## %s` section", packetsHeading).
			Remedy("move it below `## %s` and above `## %s`", packetsHeading, summaryHeading)
	}
	return lost("%s", s.problem(line)).Remedy("write the line `%s`", s.corrected())
}

// suspectFences finds, by their first line, the fences that probably lack their
// closer and borrowed a later fence's: those that hold another opener, and all
// before a fence that stays open.
func (p *Plan) suspectFences() map[int]bool {
	suspects := map[int]bool{}
	var marks markdown.Marks
	openLater := false
	for i := len(p.Doc.Lines) - 1; i >= 0; i-- {
		line := p.Doc.Lines[i]
		if line.Kind != markdown.Fenced {
			continue
		}
		next := i + 1
		if next == len(p.Doc.Lines) || p.Doc.Lines[next].Kind != markdown.Fenced || p.Doc.Lines[next].Opener != line.Opener {
			marks = markdown.FenceMarks(markdown.Unlisted(p.Doc.Lines[line.Opener].Text))
			openLater = openLater || line.Open
		}
		if openLater || i > line.Opener && marks.MatchedBy(line.Text) && !marks.ClosedBy(line.Text) {
			suspects[line.Opener] = true
		}
	}
	return suspects
}

// totalCounts reports whether a fenced task fills a hole in the numbering
// that the header's total counts too.
func (p *Plan) totalCounts(s stray, tasks map[string]*Task) bool {
	number, _ := strconv.Atoi(s.number)
	if tasks["T"+strconv.Itoa(number-1)] == nil || tasks["T"+strconv.Itoa(number+1)] == nil {
		return false
	}
	total, _ := p.statedTotal()
	return total > len(tasks)
}

// isPlainlyTask reports a heading at the level of tasks, or at another with a dependency.
func (s stray) isPlainlyTask() bool { return s.level == 3 || s.level != 0 && hasDependency(s.rest) }
