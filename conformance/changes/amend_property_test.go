package changes

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

// advance finishes the next few tasks in the log itself, since only amendments are under test.
func (s *story) advance(count int, done map[string]bool) {
	log := s.log()
	for _, phase := range log.Children("phases") {
		for _, entry := range phase.Children("tasks") {
			if !done[entry.Text("id")] && count > 0 {
				entry.Set("status", "DONE", "done_sha", strings.Repeat("a", 40))
				done[entry.Text("id")], count = true, count-1
			}
		}
		if count > 0 {
			phase.Set("status", "DONE")
		}
	}
	s.Write(logFile, jsondoc.Pretty(log))
}

// edit drops, rewires and adds unfinished tasks. A task only needs those before it in the list.
func edit(t *rapid.T, tasks []task, done map[string]bool, next *int) []task {
	edited := slices.DeleteFunc(slices.Clone(tasks), func(old task) bool { return !done[id(old.number)] && rapid.IntRange(0, 3).Draw(t, "drop") == 3 })
	for range rapid.IntRange(max(0, 1-len(edited)), 6).Draw(t, "added") {
		*next++
		edited = slices.Insert(edited, rapid.IntRange(0, len(edited)).Draw(t, "place"), task{number: *next})
	}
	var earlier []int
	for i, current := range edited {
		if !done[id(current.number)] {
			edited[i].depends = slices.DeleteFunc(slices.Clone(current.depends), func(number int) bool { return !slices.Contains(earlier, number) })
			if len(earlier) > 0 && rapid.Bool().Draw(t, "rewire") {
				edited[i].depends = rapid.SliceOfNDistinct(rapid.SampledFrom(earlier), 1, min(2, len(earlier)), rapid.ID).Draw(t, "depends")
			}
		}
		earlier = append(earlier, current.number)
	}
	return edited
}

// finishedWork says where each finished task and closed phase stands.
func (s *story) finishedWork() map[string]string {
	places := map[string]string{}
	for _, phase := range s.phases() {
		if phase.Text("status") == "DONE" {
			places[phase.Text("file")] = jsondoc.Compact(phase)
		}
		for _, entry := range phase.Children("tasks") {
			if entry.Text("status") == "DONE" {
				places[entry.Text("id")] = jsondoc.Compact(jsondoc.New("order", phase.Get("order"), "file", phase.Text("file"), "task", entry))
			}
		}
	}
	return places
}

func TestRandomAmendments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &story{native.New(t), t}
		s.Write(specFile, "# Notes\n")
		next, done := rapid.IntRange(1, 12).Draw(t, "tasks"), map[string]bool{}
		tasks := edit(t, chain(next), done, &next)
		s.begin(tasks)
		for range 3 {
			s.advance(rapid.IntRange(0, 5).Draw(t, "progress"), done)
			finished := s.finishedWork()
			tasks = edit(t, tasks, done, &next)
			s.amend(tasks)
			s.equal("finished work", s.finishedWork(), finished)

			var order []string
			files := map[string]bool{}
			for i, phase := range s.phases() {
				s.equal("a phase's number", phase.Int("order"), i+1)
				order, files[phase.Text("file")] = append(order, values(phase.Children("tasks"), "id")...), true
			}
			s.equal("phase files", len(files), len(s.phases()))
			s.equal("tasks", len(order), len(tasks))
			for _, current := range tasks {
				at := slices.Index(order, id(current.number))
				if at < 0 || slices.ContainsFunc(current.depends, func(number int) bool { return !slices.Contains(order[:at], id(number)) }) {
					t.Fatalf("%v is misplaced in %s", current, s.shape())
				}
			}

			before := s.records()
			s.Must("structure", planFile)
			s.equal("a plain structure changes nothing", maps.Equal(s.records(), before), true)
		}
	})
}
