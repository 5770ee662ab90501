package check

import "slices"

// Rule is one kind of finding. docs/check.md has an example of each.
type Rule struct {
	ID       string
	Summary  string
	NeedsGit bool
}

// Rules is the catalogue.
var Rules = []Rule{
	{ID: "nothing-to-check", Summary: "No plan or spec was found"},
	{ID: "unreadable", Summary: "A file cannot be read as text"},
	{ID: "limit-exceeded", Summary: "A file is past a limit"},
	{ID: "conflict-markers", Summary: "A file holds git conflict markers"},

	{ID: "plan-title", Summary: "The title is not in its one form"},
	{ID: "packets-section", Summary: "The Pocket Packets section is missing"},
	{ID: "no-tasks", Summary: "The plan has no task"},
	{ID: "task-heading", Summary: "A line looks like a task and would be lost"},
	{ID: "duplicate-task-id", Summary: "Two tasks have one number"},
	{ID: "bad-annotation", Summary: "A dependency is mistyped"},
	{ID: "unknown-task-ref", Summary: "A dependency is not a task"},
	{ID: "cycle-detected", Summary: "Tasks depend on each other"},
	{ID: "dependency-order", Summary: "A task is parallel to one that it waits for"},
	{ID: "packet-field", Summary: "A packet lacks one of its seven fields"},
	{ID: "template", Summary: "A line of the template is not filled in"},
	{ID: "plan-shape", Summary: "Something in a heading has no effect"},
	{ID: "annotation-form", Summary: "An annotation is not in its standard form"},
	{ID: "placeholder", Summary: "A packet leaves something to be filled in"},
	{ID: "test-cycle", Summary: "A test cycle is incomplete, or a task has no test command"},
	{ID: "task-total", Summary: "The header's total is wrong"},
	{ID: "overview", Summary: "The recommended order or the groups disagree with the headings"},
	{ID: "summary", Summary: "The summary disagrees with the headings"},
	{ID: "parallel-files", Summary: "Parallel tasks write the same file"},
	{ID: "file-order", Summary: "A file is modified before the task that creates it"},
	{ID: "spec-path", Summary: "The spec does not resolve"},
	{ID: "spec-coverage", Summary: "No task or file-map entry covers an acceptance rule"},
	{ID: "spec-criteria", Summary: "An approved spec has no acceptance criteria"},

	{ID: "layout-out-of-date", Summary: "The generated files are behind the plan"},
	{ID: "layout-edited", Summary: "A generated task file was edited"},
	{ID: "log-shape", Summary: "The log is not a log"},
	{ID: "pipeline", Summary: "The log is of another pipeline"},
	{ID: "log-plan", Summary: "The log disagrees with its plan"},
	{ID: "task-state", Summary: "A task is in a state that the gates do not allow"},
	{ID: "phase-state", Summary: "A phase or the plan is further than its tasks"},
	{ID: "verdict", Summary: "A task is DONE without a coherent, passing verdict"},
	{ID: "verdict-stale", Summary: "A verdict or pass does not cover a commit", NeedsGit: true},
	{ID: "phase-pass", Summary: "A phase is past review without its pass"},
	{ID: "shared-commit", Summary: "Tasks are DONE at one commit"},
	{ID: "baseline-commit", Summary: "A task is DONE at the commit where the plan started"},
	{ID: "user-pass", Summary: "The user, not an auditor, gave a pass"},
	{ID: "cannot-verify", Summary: "This clone or branch lacks a recorded commit", NeedsGit: true},
	{ID: "journal-shape", Summary: "The journal is not a journal"},
	{ID: "payload-hash", Summary: "An event does not have its own hash"},
	{ID: "event-revision", Summary: "The journal's revisions have a gap or are out of order"},
	{ID: "stale-artifact", Summary: "A file has changed since its event"},
	{ID: "log-journal", Summary: "The log disagrees with the journal"},
}

// IsRule reports whether id is in the catalogue.
func IsRule(id string) bool {
	return slices.ContainsFunc(Rules, func(rule Rule) bool { return rule.ID == id })
}
