package plan

import "strings"

// NoTDD reports whether the task is marked [no-tdd], with or without a remark.
func (t *Task) NoTDD() bool {
	return strings.Contains(strings.ToLower(strings.Join(strings.Fields(t.Annotation), "")), "[no-tdd")
}

// MustFail gives the commands of the steps marked "verify FAIL".
func (t *Task) MustFail() map[string]bool {
	commands := map[string]bool{}
	for _, code := range readLabelled(t.statements()) {
		if code.mustFail {
			commands[code.tests(false)[0].Command] = true
		}
	}
	return commands
}

// expectsFailure tells "verify FAIL" and "verify it fails" from "verify the failing test passes".
func expectsFailure(label string) bool {
	expects := false
	for _, word := range wordsOf(label) {
		switch word {
		case "fail", "fails", "failing", "failure", "red":
			expects = true
		case "pass", "passes", "green", "no", "not", "nothing":
			return false
		}
	}
	return expects
}
