//go:build unix

package main

import (
	"fmt"
	"strings"
)

// start takes the plan from a draft to its log.
func (p *project) start() {
	p.time("approve (spec)", "approve SPEC")
	p.time("structure --dry-run", "structure PLAN --dry-run")
	p.time("approve (plan)", "approve PLAN")
	p.time("structure", "structure PLAN")
	p.commit("Structure the plan")
	p.time("log init", "log init DIR")
}

// finish takes the plan to its close. A task's commands are timed on the group in the middle.
func (p *project) finish(tasks int) {
	middle := (tasks-1)/2/groupSize*groupSize + 1
	alone, left, right := fmt.Sprint("T", middle), fmt.Sprint("T", middle+1), fmt.Sprint("T", middle+2)
	phases := p.phases()
	for i, phase := range phases {
		for _, task := range phase.Tasks {
			switch task.ID {
			case alone:
				p.timeTask(phase.File, alone)
			case left:
				p.timeGroup(left, right)
				p.do(fmt.Sprintf("verify DIR phase-%d --reuse", i+1))
			case right:
			default:
				p.complete(phase.File, task.ID)
			}
		}
		// The last phase has the most history behind it.
		step := p.time
		if i < len(phases)-1 {
			step = func(_, line string) { p.do(line) }
		}
		step("verify (phase)", fmt.Sprintf("verify DIR phase-%d", i+1))
		if len(phase.Tasks) > 1 {
			step("review record (phase)", fmt.Sprintf("review record DIR phase-%d --no-findings", i+1))
		}
		step("log update (phase)", "log update DIR "+phase.File+" REVIEW")
		step("close", "close DIR")
	}
	p.time("log close (repeated)", "log close DIR")
}

func (p *project) timeReaders() {
	p.time("status", "status DIR")
	p.time("status --brief", "status --brief")
	p.time("graph", "graph DIR")
	p.time("next", "next DIR")
	p.time("check", "check DIR")
}

func (p *project) timeTask(phaseFile, task string) {
	step := func(name, line string) {
		p.time(name, strings.NewReplacer("TASK", task, "PHASE", phaseFile).Replace(line))
	}
	p.timeReaders()
	step("structure --amend", "structure PLAN --amend")
	step("log relink", "log relink DIR")
	step("lifecycle status", "lifecycle status JOURNAL")
	step("lifecycle repair", "lifecycle repair JOURNAL")
	step("meta set", "meta set JOURNAL issue.number 12")
	step("meta get", "meta get JOURNAL issue.number")
	p.detour(func() { p.timeCheckpoint(task) })
	step("abandon", "abandon DIR --reason timing")
	p.do("abandon DIR --undo")
	step("packet", "packet DIR TASK")
	p.implement(".", task)
	step("verify", "verify DIR TASK")
	step("packet --role auditor", "packet DIR TASK --role auditor")
	step("review record", "review record DIR TASK --no-findings")
	step("log update (task)", "log update DIR PHASE DONE --sha HEAD --task TASK")
}

func (p *project) timeGroup(tasks ...string) {
	p.time("worktree open", "worktree open DIR "+strings.Join(tasks, " "))
	for _, task := range tasks {
		p.implement(".worktree/"+task, task)
		p.do("verify DIR " + task)
		p.do("review record DIR " + task + " --no-findings")
	}
	for _, task := range tasks {
		p.time("worktree merge", "worktree merge DIR "+task)
	}
	p.time("worktree clean", "worktree clean DIR")
}
