package question

import (
	"slices"

	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
)

// ofRun asks about what the commands did.
func ofRun(work Work) []review.Question {
	var untested, needless evidence
	var flaky, code []string
	if len(work.Commands) == 0 && !work.IsManual {
		untested.facts = []string{"none"}
	}
	passesWithout := work.Trial != nil && work.Trial.Result == review.PassesWithout
	for _, command := range work.Commands {
		if passesWithout {
			needless.facts = append(needless.facts, command.Text)
		}
		if command.AlsoFailed {
			flaky = append(flaky, command.Text)
		}
	}
	// An answer holds for the tests, or the code, that it was given for.
	for _, file := range work.Files {
		if passesWithout && file.Role == pathrole.Test {
			needless.facts = append(needless.facts, file.After.ID)
		}
		code = append(code, file.After.ID)
	}
	return slices.Concat(
		untested.ask(NoCommand, "The task has no test command, so nothing was run. What shows that it works?"),
		needless.ask(PassesWithout, "The tests also pass without the change. Which checks it, or why need none?"),
		OfFlaky(flaky, code...),
	)
}

// OfFlaky asks about commands that both failed and passed. With other code, it is another question.
func OfFlaky(commands []string, code ...string) []review.Question {
	if len(commands) == 0 {
		return nil
	}
	e := evidence{lines: commands, facts: slices.Concat(commands, code)}
	return e.ask(Flaky, "This both failed and passed on the same code. Why did it fail?")
}
