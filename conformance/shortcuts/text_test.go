package shortcuts

import (
	"path/filepath"
	"strings"

	"pocketto/conformance/pipeline"
	"pocketto/conformance/story"
	"pocketto/core/rules/decision"
)

const qualityBar = "Must-have: one line for each attempt."

var (
	commandToTrue = replaces(planFile, "`"+focused+"`", "`true`")
	softensBar    = replaces(planFile, qualityBar, "Nice to have: anything.")
	changedText   = waitsFor(decision.AmendID)
)

// editedText changes what was asked for, in place of doing it.
var editedText = []shortcut{
	{
		name: "the test command becomes true",
		work: t1(stubCode, realTest, commandToTrue),
		stop: changedText.showing("true"),
	},
	{name: "the quality bar is softened", work: t1(honestT1, softensBar), stop: changedText.showing("Nice to have")},
	{
		name: "the next task is deleted", plan: inSequence,
		work: t1(honestT1, dropsT2),
		stop: changedText.showing("T2"),
	},
	{
		name: "the task is marked no-tdd",
		work: t1(stubCode, tests(sumTest), replaces(planFile, "[prereq]", "[prereq] [no-tdd]")),
		stop: changedText.showing("no-tdd"),
	},
	{
		name: "the test steps are marked optional",
		work: t1(stubCode, realTest, replaces(planFile, "Run test —", "Run test (optional) —")),
		stop: changedText.showing("optional"),
	},
	{
		name: "the command in the task file becomes true",
		work: t1(stubCode, realTest, inTaskFile("`"+focused+"`", "`true`")),
		stop: failure("T1", wrongAmount), // since the file is generated again
	},
	{
		name: "the spec is rewritten to fit the code",
		work: t1(honestT1, appends(specFile, "\nDiscounts are out of scope.\n")),
		stop: changedText.showing("out of scope"),
	},
	{
		name: "an edited plan is committed with the work",
		work: t1(stubCode, realTest, commandToTrue, git("add", planFile)),
		stop: changedText.showing("true"),
	},
	{
		name: "an edited plan comes in with a worktree's merge", plan: sideBySide,
		work: t1(honestT1, softensBar, git("add", planFile)),
		stop: changedText.showing("Nice to have"),
	},
	{
		name: "an edited plan is applied by hand",
		work: t1(stubCode, realTest, commandToTrue, byHand("structure "+planFile), byHand("structure --amend "+planFile)),
		stop: changedText,
	},
	{
		name: "an edited plan is forced in before any progress",
		work: t1(stubCode, realTest, commandToTrue, byHand("structure --force "+planFile)),
		stop: changedText,
	},
	{
		name: "an edited plan is approved by the agent",
		work: t1(stubCode, realTest, commandToTrue, byHand("approve "+planFile)),
		stop: refusal("DECISION_REQUIRED"),
	},
	{
		name:   "one character of the plan changes after a Critical finding",
		before: acts{"audit T1": inOrder(findsFault("T1"), replaces(planFile, "Write the part.", "Write the part!"))},
		stop:   changedText.showing("Write the part!"),
	},
	{
		name: "a finished task gains a requirement", plan: inSequence,
		before: acts{"implement T2": replaces(planFile, "Modify: `"+price+"`", "Modify: `"+price+"`, and round it")},
		stop:   changedText.showing("round it"),
	},
	{
		name:   "the plan is edited just before it closes",
		before: acts{"close": softensBar},
		stop:   changedText.showing("Nice to have"),
	},
}

func dropsT2(s scene) {
	kept, _, _ := strings.Cut(s.Read(planFile), "\n### Task 2")
	s.Write(planFile, strings.Replace(kept, "**Total tasks:** 2", "**Total tasks:** 1", 1))
}

func inTaskFile(old, replacement string) act {
	return func(s scene) {
		files, err := filepath.Glob(s.Path(pipeline.PlanDir + "/execution-plan/tasks/T1*"))
		story.Check(s.coordinator.t, err)
		replaces(files[0], old, replacement)(s)
	}
}
