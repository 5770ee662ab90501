package verify

import (
	"slices"
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
)

// phaseTests lists the distinct commands of every finished task, and then the suites, but for those retired.
func phaseTests(s *load.Plan) (tests []plan.Test, err error) {
	seen := map[string]bool{}
	add := func(task *execlog.Task, test plan.Test) {
		if test.LeftOut == "" && !seen[test.Command] && !s.Retired(task, test.Command) {
			seen[test.Command], tests = true, append(tests, test)
		}
	}
	whole := wholePlan(s)
	for _, task := range finishedTasks(s) {
		packet, err := plannedPacket(s, whole, task)
		if err != nil {
			return nil, err
		}
		for _, test := range packet.Tests() {
			add(task, test)
		}
	}
	commands, err := suites(s)
	for _, command := range commands {
		add(nil, plan.Test{Command: command})
	}
	return tests, err
}

func finishedTasks(s *load.Plan) []*execlog.Task {
	return slices.DeleteFunc(slices.Clone(s.Log.Tasks), func(task *execlog.Task) bool { return !task.IsDone() })
}

// suites lists the project's suite, and every other that was committed since the plan started.
// So an edit of the setting adds a command, and only the user takes one away.
func suites(s *load.Plan) (commands []string, err error) {
	config, err := checkout.ReadConfig(s.Site)
	if err != nil {
		return nil, err
	}
	commands = append(commands, config.Test)
	file := s.FromTop(config.File)
	versions, err := s.Git.ContentsAt(file, s.History.Versions(file))
	for _, raw := range versions {
		// One that was never valid named no suite.
		if document, _ := store.DecodeJSON(file, raw, "", ""); document != nil {
			commands = append(commands, strings.TrimSpace(document.Text("test")))
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" }), err
}
