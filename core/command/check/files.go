package check

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
)

// Past these sizes a plan is not one that people wrote, and a heuristic is not worth its time.
const maxDeclared, maxPacket = 20_000, 1 << 20

// fileUse is a file that a task declares, at the task's depth in the schedule.
type fileUse struct {
	plan.File
	task  string
	depth int
}

// fileRules compares exact paths only; the scheduler is the one that must be cautious of wildcards.
func fileRules(p *plan.Plan, graph *schedule.Schedule) diag.List {
	var uses []fileUse
	mapped := plan.MappedFiles(p.Source)
	for depth, level := range graph.Levels {
		for _, task := range level {
			if len(uses) > maxDeclared || len(task.Body()) > maxPacket {
				continue
			}
			for _, file := range append(task.Files(), mapped[task.ID]...) {
				uses = append(uses, fileUse{file, task.ID, depth})
			}
		}
	}
	return append(parallelWriters(uses), modifiedTooEarly(uses)...)
}

// parallelWriters reports each task once.
func parallelWriters(uses []fileUse) diag.List {
	type slot struct {
		depth int
		path  string
	}
	var findings diag.List
	writers, reported := map[slot]fileUse{}, map[string]bool{}
	for _, use := range uses {
		other, taken := writers[slot{use.depth, use.Path}]
		if !taken {
			writers[slot{use.depth, use.Path}] = use
		} else if other.task != use.task && !reported[use.task] {
			reported[use.task] = true
			const message = "%s and %s could run side by side, but both write %s"
			findings.Add(diag.Warn("parallel-files", message, other.task, use.task, use.Path).
				At(use.Place).See(other.Place, "also here").
				Remedy("they will take turns; give the file to one of them, or make one depend on the other"))
		}
	}
	return findings
}

// modifiedTooEarly reports each file once.
func modifiedTooEarly(uses []fileUse) diag.List {
	creators := map[string]fileUse{}
	for _, use := range uses {
		if _, earlier := creators[use.Path]; use.Action == "create" && !earlier {
			creators[use.Path] = use
		}
	}
	var findings diag.List
	for _, use := range uses {
		creator, created := creators[use.Path]
		tooEarly := created && creator.task != use.task && creator.depth >= use.depth
		if use.Action == "modify" && tooEarly {
			const message = "%s modifies %s, which %s creates no earlier"
			findings.Add(diag.Warn("file-order", message, use.task, use.Path, creator.task).
				At(use.Place).See(creator.Place, "created here").
				Remedy("make %s depend on %s", use.task, creator.task))
			delete(creators, use.Path)
		}
	}
	return findings
}
