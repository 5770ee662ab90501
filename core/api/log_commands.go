package api

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/command/approve"
	"pocketto/core/command/closing"
	"pocketto/core/command/progress"
	"pocketto/core/command/structure"
	"pocketto/core/format/execlog"
	"pocketto/core/rules/decision"
)

var logCommands = []*Command{
	{
		name: "approve", args: "<file>", summary: "Approve a spec or a plan",
		about: "Sets `**Status:** approved`, and refuses a template that is not filled in. For a spec, commits " +
			"the event `spec-approved` with the file's hash; approving an edited spec supersedes an approval " +
			"that was not delivered. For a plan, requires a clean strict dry run.",
		examples: []string{"approve " + exampleSpec + "/dark-mode.md", "approve " + examplePlan + "/execution-plan.md"},
		writes:   true, asks: "always",
		decision: func(c *call) decision.Decision { return approve.Decision(c.World, c.arg(0)) },
		hopeless: func(c *call) error { return approve.ApprovalRefusal(c.World, c.arg(0)) },
		does: oneOf[*approve.SpecApproved, *approve.PlanApproved](func(c *call) (diag.Result, error) {
			return approve.Approve(c.World, c.arg(0))
		}),
	},
	{
		name: "structure", args: "<plan.md>", summary: "Check a plan and split it into phases and task files",
		about: "Reports every problem of the plan in one run, then writes `execution-plan/` beside it. Files " +
			"that are still right are left alone, and what is replaced is kept in `.backup/`. An edit that " +
			"leaves the graph as it is keeps the log's progress.",
		flags: []Flag{
			{name: "--dry-run", about: "check and report, but write nothing"},
			{name: "--strict", about: "refuse a packet that lacks one of its seven fields"},
			{name: "--amend", about: "add, edit or drop unfinished tasks, and keep progress"},
			{name: "--force", about: "rebuild a log that has no progress; restore edited task files"},
			{name: "--reset", about: "start the log over; it and its reviews go to `.backup/`"},
		},
		examples: []string{
			"structure " + examplePlan + "/execution-plan.md --dry-run --strict",
			"structure " + examplePlan + "/execution-plan.md --amend",
		},
		writes: true, asks: "with `--reset`, and for any edit to a started plan or its spec",
		validate: func(c *call, command *Command) error {
			if c.has("--amend") && (c.has("--reset") || c.has("--force")) {
				return command.misuse("--amend keeps the log, so it cannot go with --force or --reset")
			}
			return nil
		},
		decision: func(c *call) decision.Decision {
			amend := structure.Decision(c.World, c.arg(0))
			if c.has("--reset") {
				return decision.Reset(c.arg(0), amend)
			}
			return amend
		},
		hopeless: func(c *call) error { return structure.FileRefusal(c.World, c.arg(0), c.structuring()) },
		does: returns(func(c *call) (*structure.Structured, error) {
			return structure.Run(c.World, c.arg(0), c.structuring())
		}),
	},
	{
		name: "log init", args: "<plan_dir>", summary: "Start a plan's log, or show the one that it has",
		about: "Writes `log.json` with every task `WAITING` and HEAD as the baseline. It is harmless to repeat.",
		flags: []Flag{{
			name: "--phase-branches", value: "<mode>",
			about: "`stacked` gives each phase a branch; the default is `none`, or the adapter's",
		}},
		examples: []string{"log init " + examplePlan, "log init " + examplePlan + " --phase-branches stacked"},
		writes:   true, asks: "when there is no log yet",
		validate: func(c *call, command *Command) error {
			if !slices.Contains([]string{"", "stacked", "none"}, c.value("--phase-branches")) {
				return command.misuse("--phase-branches is stacked or none")
			}
			return nil
		},
		decision: func(c *call) decision.Decision { return progress.InitDecision(c.World, c.arg(0)) },
		does: oneOf[*progress.Started, *progress.Resumed](func(c *call) (diag.Result, error) {
			return progress.Init(c.World, c.arg(0), c.value("--phase-branches"))
		}),
	},
	{
		name: "log update", args: "<plan_dir> <phase_file> [<status>]",
		summary: "Move a task or a phase, or record a correction",
		about: "The status is `WAITING`, `BLOCKED`, `DONE` or, for a phase, `REVIEW`. Each move must pass its " +
			"gate, `DONE` is final, and a repeat changes nothing.",
		flags: []Flag{
			{name: "--task", value: "<id>", about: "move this task, not the phase"},
			{name: "--sha", value: "<commit>", about: "the audited commit; required for a task's `DONE`"},
			{name: "--allow-duplicate-sha", about: "accept a task that rightly made no commit"},
			{name: "--reason", value: "<text>", about: "why it is `BLOCKED`"},
			{name: "--correction", value: "<commit>", about: "record a fix to finished work, in place of a status"},
			{name: "--for-task", value: "<id>", about: "the task that the correction is for"},
		},
		examples: []string{
			"log update " + examplePlan + " phase-1.md DONE --task T1 --sha HEAD",
			"log update " + examplePlan + ` phase-1.md BLOCKED --task T2 --reason "needs the staging key"`,
			"log update " + examplePlan + " phase-1.md --correction HEAD --for-task T1",
			"log update " + examplePlan + " phase-1.md REVIEW",
		},
		writes: true, asks: "a phase's `DONE`, leaving `BLOCKED`, and `--allow-duplicate-sha`",
		validate: validateUpdate,
		decision: func(c *call) decision.Decision {
			return progress.UpdateDecision(c.World, c.arg(0), c.arg(1), c.move())
		},
		does: either{
			when: flagged("--correction"),
			then: returns(func(c *call) (*progress.Corrected, error) {
				return progress.Correct(c.World, c.arg(0), c.arg(1), c.value("--correction"), c.value("--for-task"))
			}),
			otherwise: oneOf[*progress.TaskMoved, *progress.PhaseMoved](func(c *call) (diag.Result, error) {
				return progress.Update(c.World, c.arg(0), c.arg(1), c.move())
			}),
		},
	},
	{
		name: "log handoff", args: "<plan_dir> <phase_file>", summary: "End a stacked phase and start the next branch",
		about: "Copies the phase's section of `closeout.md`, raises `phase-closed`, commits the plan's records " +
			"and switches to the next phase's branch. A repeat resumes. Nothing is pushed.",
		examples: []string{"log handoff " + examplePlan + " phase-1.md"},
		writes:   true,
		does: returns(func(c *call) (*closing.HandedOff, error) {
			return closing.Handoff(c.World, c.arg(0), c.arg(1))
		}),
	},
	{
		name: "log close", args: "<plan_dir>", summary: "Mark a plan DONE once every phase is",
		about:    "Raises `plan-closed` and dates the log. `close` does this too, and writes the closeout.",
		examples: []string{"log close " + examplePlan},
		writes:   true, asks: "always",
		decision: func(c *call) decision.Decision { return decision.Close("the log", c.arg(0)) },
		does: returns(func(c *call) (*closing.LogClosed, error) {
			return closing.CloseLog(c.World, c.arg(0))
		}),
	},
	{
		name: "log relink", args: "<plan_dir>", summary: "Follow commits through a rebase, amend or squash",
		about: "Maps each recorded commit that history has lost to the one that makes the same changes. " +
			"`done_sha` never moves; the mappings are appended to the log.",
		flags: []Flag{
			{name: "--to", value: "<commit>", about: "map what has no exact match to this commit, as after a squash"},
			{name: "--task", value: "<id>", about: "with `--to`: only this task and the corrections for it"},
			{name: "--reason", value: "<text>", about: "with `--to`: why, for the record"},
			{name: "--dry-run", about: "show the mappings, but write nothing"},
		},
		examples: []string{
			"log relink " + examplePlan,
			"log relink " + examplePlan + ` --to 3f2a9c1 --reason "phase 1 was squash-merged"`,
		},
		writes: true, asks: "with `--to`",
		validate: func(c *call, command *Command) error { return c.needs(command, "--to", "--task", "--reason") },
		decision: func(c *call) decision.Decision { return when(c.has("--to"), decision.Relink(c.value("--to"))) },
		does: returns(func(c *call) (*progress.Relinked, error) {
			return progress.Relink(c.World, c.arg(0), progress.RelinkOptions{
				To: c.value("--to"), Task: c.value("--task"), Reason: c.value("--reason"), DryRun: c.has("--dry-run"),
			})
		}),
	},
	{
		name: "abandon", args: "<plan_dir>", summary: "Give a plan up",
		about: "Marks a log of any pipeline `ABANDONED`, so that the plan stops being active. It deletes nothing.",
		flags: []Flag{
			{name: "--reason", value: "<text>", about: "why; required"},
			{name: "--undo", about: "take the plan up again"},
		},
		examples: []string{"abandon " + examplePlan + ` --reason "replaced by the theme editor"`},
		writes:   true, asks: "always",
		validate: func(c *call, command *Command) error {
			if (strings.TrimSpace(c.value("--reason")) != "") == c.has("--undo") {
				return command.misuse("`abandon` needs --reason \"<why>\", or else --undo")
			}
			return nil
		},
		decision: func(c *call) decision.Decision {
			if c.has("--undo") {
				return decision.Start(c.arg(0))
			}
			return decision.Abandon(c.arg(0), c.value("--reason"))
		},
		does: returns(func(c *call) (*progress.Abandoned, error) {
			return progress.Abandon(c.World, c.arg(0), c.value("--reason"))
		}),
	},
}

func validateUpdate(c *call, command *Command) error {
	status := strings.ToUpper(c.arg(2))
	if c.has("--correction") {
		if len(c.args) > 2 || c.count("--task", "--sha", "--reason", "--allow-duplicate-sha") > 0 {
			return command.misuse("--correction takes no status, and no flag but --for-task")
		}
		return nil
	}
	finishesTask := status == execlog.Done && c.has("--task")
	switch {
	case len(c.args) < 3:
		return command.misuse("`log update` needs a status, or --correction")
	case !slices.Contains(execlog.Statuses, status):
		return diag.Fail("BAD_STATUS", "%s is not a status", diag.Quoted(c.arg(2))).
			Remedy("use one of: %s", strings.Join(execlog.Statuses, ", "))
	case c.count("--sha", "--allow-duplicate-sha") > 0 && !finishesTask:
		return command.misuse("--sha and --allow-duplicate-sha go with DONE and --task")
	case c.has("--reason") && status != execlog.Blocked:
		return command.misuse("--reason goes with BLOCKED")
	}
	return c.needs(command, "--correction", "--for-task")
}

func (c *call) structuring() structure.Options {
	return structure.Options{
		DryRun: c.has("--dry-run"), Force: c.has("--force"), Reset: c.has("--reset"),
		Strict: c.has("--strict"), Amend: c.has("--amend"),
	}
}

func (c *call) move() progress.Move {
	return progress.Move{
		Status: strings.ToUpper(c.arg(2)), Task: c.value("--task"), Commit: c.value("--sha"),
		Reason: c.value("--reason"), AllowDuplicate: c.has("--allow-duplicate-sha"),
	}
}
