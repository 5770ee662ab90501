package api

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/command/audit"
	"pocketto/core/command/closing"
	"pocketto/core/command/next"
	"pocketto/core/command/packet"
	"pocketto/core/command/records"
	"pocketto/core/command/status"
	"pocketto/core/command/usershell"
	"pocketto/core/command/verify"
	"pocketto/core/command/worktree"
	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/step"
)

var timeoutFlag = Flag{name: "--timeout", value: "<seconds>", about: "for each command; the default is 600"}

var pipelineCommands = []*Command{
	{
		name: "next", args: "[<plan_dir>]", summary: "Say what can be done now",
		about: "Lists the steps that are possible, each with its exact command, and the decisions that the user " +
			"owes. It reads only the files and git, so it works after any interruption. With no folder it " +
			"takes the one active plan.",
		flags:    []Flag{{name: "--serial", about: "offer one task at a time, with no worktrees"}},
		examples: []string{"next", "next " + examplePlan + " --serial --json"},
		does: returns(func(c *call) (*next.Result, error) {
			return next.Run(c.World, c.arg(0), c.has("--serial"))
		}),
	},
	{
		name: "packet", args: "<plan_dir> <task>", summary: "Print the complete prompt for a subagent",
		about: "It refuses a task that is not ready or lacks a field: no packet, no spawn. In place of a task, " +
			"a key such as `phase-1` names a phase's pass, or the fix of its findings.",
		flags: []Flag{{
			name: "--role", value: "<role>",
			about: "`implementer` (the default), `auditor` or `phase-pass`",
		}},
		examples: []string{
			"packet " + examplePlan + " T2",
			"packet " + examplePlan + " T2 --role auditor",
			"packet " + examplePlan + " phase-1 --role phase-pass",
		},
		validate: func(c *call, command *Command) error {
			if role := step.Role(c.value("--role")); role != "" && !role.Known() {
				return command.misuse("--role is implementer, auditor or phase-pass")
			}
			return nil
		},
		does: returns(func(c *call) (*packet.Result, error) {
			return packet.Build(c.World, c.arg(0), c.arg(1), step.Role(c.value("--role")))
		}),
	},
	{
		name: "verify", args: "<plan_dir> [<task>]", summary: "Run the tests of a task or a phase, and record them",
		about: "Runs the packet's commands in the task's own tree, and exits 1 at the first that fails. " +
			"The code must be committed. No other command runs a plan's commands. In place of a task, " +
			"a key such as `phase-1` runs those of every finished task, and the project's suite.",
		flags: []Flag{
			timeoutFlag,
			{name: "--reuse", about: "do not run a command that has passed, and never failed, on the same code"},
			{name: "--dry-run", about: "list what would run and what is left out; with no task, for the whole plan"},
			{name: "--retire", value: "<command>", about: "with a phase: stop running a command that fails there"},
			{name: "--reason", value: "<text>", about: "why that command is obsolete, for the closeout"},
		},
		examples: []string{
			"verify " + examplePlan + " T2",
			"verify " + examplePlan + " phase-1",
			"verify " + examplePlan + ` phase-1 --retire "make test-v1" --reason "T4 removed v1"`,
			"verify " + examplePlan + " --dry-run",
		},
		writes: true, runs: true, asks: "with `--retire`",
		validate: func(c *call, command *Command) error {
			if c.arg(1) == "" && !c.has("--dry-run") {
				return command.misuse("`verify` needs a task, or else --dry-run")
			}
			retiresProperly := c.has("--retire") && verify.NamesPhase(c.arg(1)) && !c.has("--dry-run") &&
				strings.TrimSpace(c.value("--reason")) != ""
			if c.count("--retire", "--reason") > 0 && !retiresProperly {
				return command.misuse("--retire and --reason go together, with a phase and no --dry-run")
			}
			return validateTimeout(c, command)
		},
		decision: func(c *call) decision.Decision {
			return when(c.has("--retire"), decision.Retire(c.value("--retire"), c.value("--reason")))
		},
		hopeless: func(c *call) error {
			return verify.RetireRefusal(c.World, c.arg(0), c.arg(1), c.value("--retire"))
		},
		does: either{
			when: flagged("--dry-run"),
			then: returns(func(c *call) (*verify.Listed, error) {
				return verify.ListTests(c.World, c.arg(0), c.arg(1))
			}),
			otherwise: either{when: flagged("--retire"), then: returns(retireCommand), otherwise: returns(runTests)},
		},
	},
	{
		name: "review record", args: "<plan_dir> <task>", summary: "Record what a reviewer found",
		about: "Takes the findings and derives the verdict, the commit, the cycle and the budget of fix rounds. " +
			"In place of a task, a key such as `phase-1` records that phase's pass; a phase of one task " +
			"needs no findings.",
		flags: []Flag{
			{name: "--input", value: "<file>", about: "the reviewer's JSON answer; `-` is standard input"},
			{
				name: "--finding", value: "<text>",
				about: "one finding, as `Important: what is wrong`; may repeat", repeats: true,
			},
			{name: "--no-findings", about: "the reviewer found nothing"},
			{
				name: "--answer", value: "<id=text>",
				about: "the answer to a question of the reviewer's packet; may repeat", repeats: true,
			},
			{name: "--by-user", value: "<reason>", about: "the user passes it, with no auditor or with no changes"},
			{name: "--sha", value: "<commit>", about: "refuse if the work has gone on past this commit"},
		},
		examples: []string{
			"review record " + examplePlan + " T2 --input findings.json",
			"review record " + examplePlan + " phase-1 --no-findings",
			"review record " + examplePlan + ` T4 --by-user "deployed and checked by hand"`,
		},
		writes: true, asks: "with `--by-user`",
		validate: func(c *call, command *Command) error {
			if c.count("--input", "--finding", "--no-findings", "--by-user") > 1 {
				return command.misuse("give only one of --input, --finding, --no-findings and --by-user")
			}
			if c.has("--by-user") && strings.TrimSpace(c.value("--by-user")) == "" {
				return command.misuse("--by-user needs a reason")
			}
			if c.has("--answer") && c.count("--input", "--finding", "--no-findings") == 0 {
				return command.misuse("--answer goes with --input, --finding or --no-findings")
			}
			return nil
		},
		decision: func(c *call) decision.Decision {
			if !c.has("--by-user") {
				return decision.None
			}
			return audit.PassDecision(c.World, c.arg(0), c.arg(1), c.value("--by-user"))
		},
		does: oneOf[*audit.VerdictRecorded, *audit.PassRecorded](func(c *call) (diag.Result, error) {
			judgement, err := c.judgement()
			if err != nil {
				return nil, err
			}
			if err := judgement.ParseAnswers(c.values("--answer")); err != nil {
				return nil, err
			}
			return audit.Record(c.World, c.arg(0), c.arg(1), judgement, c.value("--sha"))
		}),
	},
	{
		name: "review reopen", args: "<plan_dir> <task>", summary: "Allow more fix rounds after a checkpoint",
		about: "After a first attempt and two fix rounds have failed, opens another recovery window for a task, " +
			"or for a phase's tests or pass.",
		flags:    []Flag{{name: "--reason", value: "<text>", about: "what will be different, for the record"}},
		examples: []string{"review reopen " + examplePlan + ` T2 --reason "use the existing cache"`},
		writes:   true, asks: "always",
		decision: func(c *call) decision.Decision { return decision.Reopen(c.arg(1)) },
		does: returns(func(c *call) (*audit.Reopened, error) {
			return audit.Reopen(c.World, c.arg(0), c.arg(1), c.value("--reason"))
		}),
	},
	{
		name: "worktree open", args: "<plan_dir> <task>...",
		summary: "Open or resume the worktrees of a parallel group",
		about: "Gives each task `.worktree/<id>` on the branch `task/<id>`, then copies the files and runs the " +
			"set-up command that `.pocket/worktree.json` declares.",
		flags:    []Flag{timeoutFlag},
		examples: []string{"worktree open " + examplePlan + " T2 T3"},
		writes:   true, runs: true, validate: validateTimeout,
		does: returns(func(c *call) (*worktree.Opened, error) {
			return worktree.Open(c.World, c.arg(0), c.args[1:], c.shell())
		}),
	},
	{
		name: "worktree merge", args: "<plan_dir> <task>", summary: "Merge a passed task and log it DONE",
		about: "On a conflict it aborts the merge, lists the files and exits 1; the task's next packet asks for " +
			"the resolution.",
		examples: []string{"worktree merge " + examplePlan + " T2"},
		writes:   true,
		does: oneOf[*worktree.Merged, *worktree.Conflicted](func(c *call) (diag.Result, error) {
			return worktree.Merge(c.World, c.arg(0), c.arg(1))
		}),
	},
	{
		name: "worktree clean", args: "<plan_dir>", summary: "Remove the worktrees whose work is merged",
		about:    "A worktree with uncommitted or unmerged work is kept, with a warning.",
		examples: []string{"worktree clean " + examplePlan},
		writes:   true,
		does: returns(func(c *call) (*worktree.Cleaned, error) {
			return worktree.Clean(c.World, c.arg(0))
		}),
	},
	{
		name: "records commit", args: "<plan_dir>", summary: "Commit the plan's records, and nothing else",
		about: "Commits the spec, the pitch, the plan, its log, journal, reviews and closeout. Your other " +
			"files, staged or not, stay as they are. " +
			"If a hook refuses, it exits 1 with nothing staged, and the work goes on.",
		examples: []string{"records commit " + examplePlan},
		writes:   true,
		does: returns(func(c *call) (*records.Committed, error) {
			return records.Commit(c.World, c.arg(0))
		}),
	},
	{
		name: "records restore", args: "<dir>", summary: "Bring back records that were cleaned away or deleted",
		about: "Restores the log, the journal, the reviews and the closeout from the copies in git's folder. It " +
			"takes a plan's folder or a spec's.",
		examples: []string{"records restore " + examplePlan},
		writes:   true,
		does: returns(func(c *call) (*records.Restored, error) {
			return records.Restore(c.World, c.arg(0))
		}),
	},
	{
		name: "close", args: "<plan_dir>", summary: "Close the phase in review, and at last the plan",
		about: "Passes the gate, marks the phase `DONE`, writes its section of `closeout.md`, hands off if the " +
			"plan is stacked, and closes the plan after its last phase. It is safe to repeat.",
		examples: []string{"close " + examplePlan},
		writes:   true, asks: "always",
		decision: func(c *call) decision.Decision { return closing.Decision(c.World, c.arg(0)) },
		hopeless: func(c *call) error { return closing.CloseRefusal(c.World, c.arg(0)) },
		does: returns(func(c *call) (*closing.Closed, error) {
			return closing.Close(c.World, c.arg(0))
		}),
	},
	{
		name: "status", args: "[<path>]", summary: "Show every plan, or one task by task",
		about: "Lists each plan of the project with its stage, progress, blockers and pending events. It is " +
			"coloured on a terminal unless `NO_COLOR` is set.",
		flags:    []Flag{{name: "--brief", about: "at most 1,500 characters, and enough to resume from"}},
		examples: []string{"status", "status " + examplePlan, "status --brief"},
		does: returns(func(c *call) (*status.Result, error) {
			return status.Show(c.World, cmp.Or(c.arg(0), "."), c.has("--brief"))
		}),
	},
	{
		name: "graph", args: "<plan>", summary: "Draw a plan as Mermaid",
		about: "Shows the tasks by phase with their state, and the critical path of what is left in bold. The " +
			"plan is its folder or its file.",
		examples: []string{"graph " + examplePlan},
		does: returns(func(c *call) (*status.Drawing, error) {
			return status.Graph(c.World, c.arg(0))
		}),
	},
}

func runTests(c *call) (*verify.Verified, error) {
	options := verify.Options{Runner: c.shell(), Reuse: c.has("--reuse")}
	if verify.NamesPhase(c.arg(1)) {
		return verify.RunPhase(c.World, c.arg(0), c.arg(1), options)
	}
	return verify.Run(c.World, c.arg(0), c.arg(1), options)
}

func retireCommand(c *call) (*verify.Retired, error) {
	return verify.Retire(c.World, c.arg(0), c.arg(1), c.value("--retire"), strings.TrimSpace(c.value("--reason")))
}

func validateTimeout(c *call, command *Command) error {
	if timeout := c.shell().Timeout; timeout < time.Millisecond || timeout > 24*time.Hour {
		return command.misuse("--timeout is a number of seconds, up to a day")
	}
	return nil
}

func (c *call) shell() usershell.Runner {
	seconds, _ := strconv.ParseFloat(cmp.Or(c.value("--timeout"), "600"), 64)
	const mostSeconds = 1e6 // more than is valid, and too few to overflow
	timeout := time.Duration(min(seconds, mostSeconds) * float64(time.Second))
	return usershell.Runner{Timeout: timeout, Live: c.Agent || c.Terminal && !c.json}
}

// judgement is nil when none of the flags gives one.
func (c *call) judgement() (*review.Judgement, error) {
	if c.has("--input") {
		source, err := c.input(c.value("--input"), "BAD_REVIEW_INPUT")
		if err != nil {
			return nil, err
		}
		return review.ParseJudgement(source)
	}
	if c.count("--finding", "--no-findings", "--by-user") == 0 {
		return nil, nil
	}
	judgement := &review.Judgement{ByUser: strings.TrimSpace(c.value("--by-user")), Notes: jsondoc.New()}
	for _, text := range c.values("--finding") {
		finding, err := review.ParseFinding(text)
		if err != nil {
			return nil, err
		}
		judgement.Findings = append(judgement.Findings, finding)
	}
	return judgement, nil
}
