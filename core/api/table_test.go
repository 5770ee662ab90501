package api

import (
	"reflect"
	"strings"
	"testing"

	"pocketto/core/base/world"
)

// words splits a command line in which only double quotes group.
func words(line string) []string {
	var args []string
	for i, part := range strings.Split(line, `"`) {
		if i%2 == 1 {
			args = append(args, part)
		} else {
			args = append(args, strings.Fields(part)...)
		}
	}
	return args
}

func requestOf(t *testing.T, typed string) Request {
	t.Helper()
	line, err := Commands.Parse(words(typed))
	if err != nil {
		t.Fatalf("%s: %v", typed, err)
	}
	request, err := Commands.Find(line)
	if err != nil {
		t.Fatalf("%s: %v", typed, err)
	}
	return request
}

func TestEveryCommandHasAResultAndExamplesThatParse(t *testing.T) {
	for _, command := range Commands.All() {
		if len(command.examples) == 0 || (command.decision == nil) != (command.asks == "") {
			t.Errorf("%s lacks an example, or its help does not match its decision", command.name)
		}
		for _, result := range command.Results() {
			if result.Kind() != reflect.Pointer {
				t.Errorf("%s must declare the struct that it returns, not %s", command.name, result)
			}
		}
		for _, example := range command.examples {
			request := requestOf(t, example)
			if request.Command != command {
				t.Fatalf("%s is not a use of %s", example, command.name)
			}
			if err := Commands.newCall(&world.World{Sandbox: true}, request).check(); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestAGrantIsBoundToWhatARequestMeans(t *testing.T) {
	owed := func(typed string, grants ...string) string {
		agent := &world.World{Dir: "/work", Agent: true, Grants: grants}
		if asked := Commands.newCall(agent, requestOf(t, typed)).owed(); asked != nil {
			return asked.Grant
		}
		return ""
	}
	grant := owed("review reopen plan T1 --reason cache")
	for typed, covered := range map[string]bool{
		"review reopen plan T1 --reason cache":        true,
		"--json review reopen --reason=cache plan T1": true,
		"review reopen plan T1 --reason other":        false,
		"review reopen other T1 --reason cache":       false,
	} {
		if (owed(typed, grant) == "") != covered {
			t.Errorf("%s: want covered to be %v", typed, covered)
		}
	}
}
