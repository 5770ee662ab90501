package changes

import (
	"testing"

	example "pocketto/conformance/story"
	"pocketto/core/base/world"
	"pocketto/host"
)

func (s *story) processes(args ...string) int {
	s.t.Helper()
	count := 0
	result := s.Call(host.Request{Args: append([]string{"--json"}, args...)}, func(real world.Host, _ []string) world.Host {
		return func(fields ...string) []string {
			if fields[0] == "run" {
				count++
			}
			return real(fields...)
		}
	})
	if result.Data == nil || count == 0 {
		s.t.Fatalf("%v ran %d programs: %s", args, count, result.Stdout)
	}
	return count
}

func TestGitProcessesDoNotGrowWithTheTasks(t *testing.T) {
	count := func(tasks int) map[string]int {
		s, counts := start(t, chain(tasks)), map[string]int{}
		for number := 1; number <= tasks; number++ {
			s.work(number)
			s.on("main", "theirs.txt", id(number))
			s.Git("merge", "-q", "--no-edit", "main")
			counts["audit"] = s.processes("packet", planDir, id(number), "--role", "auditor")
			s.accept(number)
			s.correct(number, file(number))
			example.Tested(s.Project, planDir, id(number), "HEAD")
			counts["record"] = s.processes("review", "record", planDir, id(number), "--no-findings")
		}
		s.review(1)
		s.rebase()
		for _, args := range [][]string{{"next", planDir}, relink} {
			counts[args[0]] = s.processes(args...)
		}
		example.Tested(s.Project, planDir, "phase-1", "HEAD")
		counts["close"] = s.processes("close", planDir)
		return counts
	}
	draft(t).equal("processes for six tasks and for two", count(6), count(2))
}
