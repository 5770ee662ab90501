package check

import "slices"

// Rule is one kind of finding. docs/check.md has an example of each.
type Rule struct {
	ID       string
	Summary  string
	Help     string // what to do about it
	NeedsGit bool
}

// Rules is the catalogue.
var Rules = []Rule{
	{ID: "nothing-to-check", Summary: "No plan or spec was found",
		Help: "Run `check` in a project that has docs/pocket/, or name a plan."},
	{ID: "unreadable", Summary: "A file cannot be read as text",
		Help: "Make it a regular file in UTF-8, inside the project."},
	{ID: "limit-exceeded", Summary: "A file is past a limit",
		Help: "Shorten or split the file until it is within the limit that the finding names."},
	{ID: "conflict-markers", Summary: "A file holds git conflict markers",
		Help: "Resolve the conflict, and remove its markers."},

	{ID: "plan-title", Summary: "The title is not in its one form",
		Help: "Begin the plan with `# EXECUTION PLAN — <name>`."},
	{ID: "packets-section", Summary: "The Pocket Packets section is missing",
		Help: "Put the tasks under the heading `## Pocket Packets`."},
	{ID: "no-tasks", Summary: "The plan has no task",
		Help: "Add a `### Task 1: <name>` heading under `## Pocket Packets`."},
	{ID: "task-heading", Summary: "A line looks like a task and would be lost",
		Help: "Write it as `### Task <number>: <name>` under `## Pocket Packets`, or reword the line."},
	{ID: "duplicate-task-id", Summary: "Two tasks have one number",
		Help: "Give one of the tasks a number that is not taken."},
	{ID: "bad-annotation", Summary: "A dependency is mistyped",
		Help: "Write the dependency as the finding shows."},
	{ID: "unknown-task-ref", Summary: "A dependency is not a task",
		Help: "Name a task that the plan has, or drop the dependency."},
	{ID: "cycle-detected", Summary: "Tasks depend on each other",
		Help: "Drop one of the dependencies of the cycle."},
	{ID: "dependency-order", Summary: "A task is parallel to one that it waits for",
		Help: "Keep either the dependency or the parallel annotation."},
	{ID: "packet-field", Summary: "A packet lacks one of its seven fields",
		Help: "Add the missing field to the packet."},
	{ID: "template", Summary: "A line of the template is not filled in",
		Help: "Replace the template's line with your own text."},
	{ID: "plan-shape", Summary: "Something in a heading has no effect",
		Help: "Correct or remove the part that has no effect."},
	{ID: "annotation-form", Summary: "An annotation is not in its standard form",
		Help: "Run `check --fix` before the plan starts, or respell the annotation."},
	{ID: "placeholder", Summary: "A packet leaves something to be filled in",
		Help: "Write out what the placeholder stands for."},
	{ID: "test-cycle", Summary: "A test cycle is incomplete, or a task has no test command",
		Help: "Give the task a failing test, the change, and the command that runs the test."},
	{ID: "task-total", Summary: "The header's total is wrong",
		Help: "Make the header's total the number of tasks."},
	{ID: "overview", Summary: "The recommended order or the groups disagree with the headings",
		Help: "Make the overview agree with the headings, which are what counts."},
	{ID: "summary", Summary: "The summary disagrees with the headings",
		Help: "Make the summary agree with the headings, which are what counts."},
	{ID: "parallel-files", Summary: "Parallel tasks write the same file",
		Help: "Make one task depend on the other, or give the file to one of them."},
	{ID: "file-order", Summary: "A file is modified before the task that creates it",
		Help: "Make the task depend on the one that creates the file."},
	{ID: "spec-path", Summary: "The spec does not resolve",
		Help: "Name a file of this project on the plan's `**Spec:**` line."},
	{ID: "spec-coverage", Summary: "No task or file-map entry covers an acceptance rule",
		Help: "Add the rule to the plan's File Structure Map, or take it out of the spec's scope."},
	{ID: "spec-criteria", Summary: "An approved spec has no acceptance criteria",
		Help: "Add `## Acceptance Criteria` to the spec."},

	{ID: "layout-out-of-date", Summary: "The generated files are behind the plan",
		Help: "Run `structure` on the plan."},
	{ID: "layout-edited", Summary: "A generated task file was edited",
		Help: "Make the edit in the plan, or restore the task file with `structure --force`."},
	{ID: "log-shape", Summary: "The log is not a log",
		Help: "Recover log.json from git."},
	{ID: "pipeline", Summary: "The log is of another pipeline",
		Help: "Update Pocketto for a newer log. Finish an older one with the release that wrote it."},
	{ID: "log-plan", Summary: "The log disagrees with its plan",
		Help: "Undo the edit to the plan or, while the plan is running, apply it with `structure --amend`."},
	{ID: "task-state", Summary: "A task is in a state that the gates do not allow",
		Help: "Recover log.json from git; only commands write it."},
	{ID: "phase-state", Summary: "A phase or the plan is further than its tasks",
		Help: "Recover log.json from git; only commands write it."},
	{ID: "verdict", Summary: "A task is DONE without a coherent, passing verdict",
		Help: "Recover the verdict from git or, while its phase is open, have the task reviewed."},
	{ID: "verdict-stale", Summary: "A verdict or pass does not cover a commit", NeedsGit: true,
		Help: "Recover the verdict from git or, while its phase is open, have the commit reviewed."},
	{ID: "phase-pass", Summary: "A phase is past review without its pass",
		Help: "Recover the pass from git or, while the phase is open, have the phase reviewed."},
	{ID: "shared-commit", Summary: "Tasks are DONE at one commit",
		Help: "Find out whether each task's work was done, and recover log.json from git if it was edited."},
	{ID: "baseline-commit", Summary: "A task is DONE at the commit where the plan started",
		Help: "Find out whether the task's work was done, and recover log.json from git if it was edited."},
	{ID: "user-pass", Summary: "The user, not an auditor, gave a pass",
		Help: "Nothing needs doing, if the user meant to give the pass."},
	{ID: "cannot-verify", Summary: "This clone or branch lacks a recorded commit", NeedsGit: true,
		Help: "Fetch the whole history, or check out the plan's branch."},
	{ID: "journal-shape", Summary: "The journal is not a journal",
		Help: "Recover lifecycle.json from git, or update Pocketto if a later release wrote it."},
	{ID: "payload-hash", Summary: "An event does not have its own hash",
		Help: "Recover lifecycle.json from git."},
	{ID: "event-revision", Summary: "The journal's revisions have a gap or are out of order",
		Help: "Recover lifecycle.json from git."},
	{ID: "stale-artifact", Summary: "A file has changed since its event",
		Help: "Undo the edit or, for a spec, approve it again."},
	{ID: "log-journal", Summary: "The log disagrees with the journal",
		Help: "Run `lifecycle repair` for a log that is behind; recover a lost event from git."},
}

// IsRule reports whether id is in the catalogue.
func IsRule(id string) bool {
	return slices.ContainsFunc(Rules, func(rule Rule) bool { return rule.ID == id })
}
