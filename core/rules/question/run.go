package question

import (
	"slices"

	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
)

// ofRun asks about what the commands did.
func ofRun(work Work) []review.Question {
	var untested, needless, flaky evidence
	if len(work.Commands) == 0 && !work.IsManual {
		untested.facts = []string{"none"}
	}
	passesWithout := work.Trial != nil && work.Trial.Result == review.PassesWithout
	for _, command := range work.Commands {
		if passesWithout {
			needless.facts = append(needless.facts, command.Text)
		}
		if command.AlsoFailed {
			flaky.add(command.Text)
		}
	}
	// An answer holds for the tests, or the code, that it was given for.
	for _, file := range work.Files {
		if passesWithout && file.Role == pathrole.Test {
			needless.facts = append(needless.facts, file.After.ID)
		}
		if flaky.lines != nil {
			flaky.facts = append(flaky.facts, file.After.ID)
		}
	}
	return slices.Concat(
		untested.ask(NoCommand, "The task has no test command, so nothing was run. What shows that it works?"),
		needless.ask(PassesWithout, "The tests also pass without the change. Which test checks it, or why is none needed?"),
		flaky.ask(Flaky, "This both failed and passed on the same code. Why did it fail?"),
	)
}
