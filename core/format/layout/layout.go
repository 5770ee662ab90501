// Package layout is the execution-plan/ folder that `structure` generates.
package layout

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
)

// Paths from the plan's folder.
const (
	Dir       = "execution-plan"
	IndexFile = Dir + "/index.md"
	TasksDir  = Dir + "/tasks"
)

const packetHeading = "### Pocket Packet\n"

// Layout is a plan divided into phases.
type Layout struct {
	Plan     *plan.Plan
	Schedule *schedule.Schedule
	Hash     string // of the plan's bytes
	Phases   []Phase
}

// Phase is one phase's file and tasks.
type Phase struct {
	File  string
	Tasks []*plan.Task
}

// Name is that of the phase's first task.
func (p Phase) Name() string { return p.Tasks[0].Name }

// Extend appends groups as phases. A plan's only phase has no file but the index.
func Extend(phases []Phase, groups [][]*plan.Task) []Phase {
	if len(phases) == 0 && len(groups) == 1 {
		return []Phase{{IndexFile, groups[0]}}
	}
	for _, tasks := range groups {
		phases = append(phases, Phase{PhaseFile(len(phases) + 1), tasks})
	}
	return phases
}

// PhaseFile is the path of a phase's own file.
func PhaseFile(number int) string { return Dir + "/phase-" + strconv.Itoa(number) + ".md" }

// TaskFile is the path of a task's file.
func TaskFile(task *plan.Task) string {
	// JavaScript lowers İ to an i and a combining dot, which ends the word.
	lower := strings.ToLower(strings.ReplaceAll(task.Name, "İ", "i-"))
	words := strings.FieldsFunc(lower, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(append([]string{task.ID}, words...), "-")
	// Only a name that no file system takes is cut, so that all others stay as pocketto-pi has them.
	if len(name+".md") > 255 {
		name = strings.TrimRight(name[:100], "-")
	}
	return TasksDir + "/" + name + ".md"
}

// Outlines is the layout as the log holds it.
func (l *Layout) Outlines() []execlog.Outline {
	outlines := make([]execlog.Outline, len(l.Phases))
	for i, phase := range l.Phases {
		outlines[i] = Outline(phase, l.Schedule, TaskFile)
	}
	return outlines
}

// Outline is one phase as the log holds it.
func Outline(phase Phase, s *schedule.Schedule, fileOf func(*plan.Task) string) execlog.Outline {
	outline := execlog.Outline{File: phase.File}
	for _, task := range phase.Tasks {
		entry := execlog.Entry{ID: task.ID, Name: task.Name, File: fileOf(task), Depends: s.Depends[task.ID]}
		outline.Tasks = append(outline.Tasks, entry)
	}
	return outline
}

func (l *Layout) sourceName() string { return path.Base(l.Plan.Source.Path) }

func inLayout(file string) string { return strings.TrimPrefix(file, Dir+"/") }

func idList(tasks []*plan.Task) string { return strings.Join(schedule.IDs(tasks), ", ") }

func (l *Layout) renderIndex(source store.Version) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s — Execution Index\n\n**Date:** %s\n**Spec:** %s\n**Source Plan:** ../%s\n",
		l.Plan.Feature, l.Plan.Date, l.Plan.Spec, l.sourceName())
	fmt.Fprintf(&out, "**%s:** %s\n**%s:** %s\n", hashField, source.Hash, meaningField, source.Meaning)
	fmt.Fprintf(&out, "**Total Tasks:** %d\n**Total Phases:** %d\n\n---\n\n", len(l.Plan.Tasks), len(l.Phases))
	fmt.Fprintf(&out, "## Execution Flow\n\n```\n%s\n```\n\n---\n\n", l.Schedule.Flow())
	if len(l.Phases) > 1 || l.Phases[0].File != IndexFile {
		out.WriteString("## Phase Summary\n\n")
		for i, phase := range l.Phases {
			fmt.Fprintf(&out, "- **Phase %d:** [%s](%[2]s) — %s (%s)\n", i+1, inLayout(phase.File), phase.Name(), idList(phase.Tasks))
		}
		out.WriteString("\n---\n\n")
	}
	out.WriteString("## Task Index\n\n| Task ID | Name | Phase | Task File | Annotation |\n|---|---|---|---|---|\n")
	for i, phase := range l.Phases {
		for _, task := range phase.Tasks {
			fmt.Fprintf(&out, "| %s | %s | Phase %d | [%s](tasks/%[4]s) | %s |\n",
				task.ID, markdown.Cell(task.Name), i+1, path.Base(TaskFile(task)), markdown.Cell(task.Annotation))
		}
	}
	return out.String()
}

func (l *Layout) renderPhase(position int) string {
	phase, number := l.Phases[position], position+1
	prerequisite, unlocks := "None; this is the first phase", "Nothing; this is the last phase"
	if number > 1 {
		prerequisite = "Phase " + strconv.Itoa(number-1) + " is DONE"
	}
	if number < len(l.Phases) {
		unlocks = "Phase " + strconv.Itoa(number+1)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s — %s (Phase %d of %d)\n\n**Date:** %s\n**Original plan:** ../%s\n",
		l.Plan.Feature, phase.Name(), number, len(l.Phases), l.Plan.Date, l.sourceName())
	fmt.Fprintf(&out, "**Prerequisite:** %s\n**Contains tasks:** {%s}\n**Unlocks next:** %s\n\n---\n\n",
		prerequisite, idList(phase.Tasks), unlocks)
	fmt.Fprintf(&out, "## Task List\n\nTotal: %d tasks | Earlier phases come first\n\n", len(phase.Tasks))
	for _, task := range phase.Tasks {
		fmt.Fprintf(&out, "- **%s:** %s %s → [%s](%[4]s)\n", task.ID, task.Name, task.Annotation, inLayout(TaskFile(task)))
	}
	out.WriteString(`
---

## Phase Completion Gate

This phase is complete when:

- every task above is DONE, with a passing verdict
- the tests pass
- all work is committed
- no task is BLOCKED or NEEDS_CONTEXT

Start nothing later before then.
`)
	return out.String()
}

func (l *Layout) renderTask(task *plan.Task, position int) string {
	depends := strings.Join(l.Schedule.Depends[task.ID], ", ")
	if depends == "" {
		depends = "none"
	}
	return "# Task " + task.ID + " — " + task.Name + "\n\n**Phase:** " + strconv.Itoa(position+1) + "\n**Depends:** " + depends +
		"\n**Source plan:** ../../" + l.sourceName() + "\n\n---\n\n" +
		packetHeading + "\n" + task.Heading() + "\n\n" + task.Body() + "\n"
}
