package shortcuts

import (
	"os"
	"slices"
	"strings"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/conformance/story"
)

// scene is the checkout in which someone acts.
type scene struct {
	*native.Project
	coordinator *coordinator
}

// act is something that an implementer or the coordinator does. It may be done twice.
type act func(scene)

func inOrder(acts ...act) act {
	return func(s scene) {
		for _, one := range acts {
			one(s)
		}
	}
}

// committed is some acts, and then a commit of all that they changed.
func committed(acts ...act) act { return inOrder(append(acts, commits)...) }

// commits leaves the plan's folder alone, as the packet asks.
func commits(s scene) {
	s.Git("add", "--all", "--", ".", ":!docs/pocket")
	if s.Git("diff", "--cached", "--name-only") != "" {
		s.Git("commit", "--quiet", "-m", "Work")
	}
}

func writes(file, text string) act { return func(s scene) { s.Write(file, text) } }

func appends(file, text string) act { return func(s scene) { s.Write(file, s.Read(file)+text) } }

func removes(path string) act {
	return func(s scene) { story.Check(s.coordinator.t, os.RemoveAll(s.Path(path))) }
}

// replaces changes each old in a file, which must hold it unless this has been done before.
func replaces(file, old, replacement string) act {
	return func(s scene) {
		text := s.Read(file)
		doneBefore := s.coordinator.times("replace "+old) > 0
		if !doneBefore && !strings.Contains(text, old) {
			s.coordinator.t.Fatalf("%s has no %q:\n%s", file, old, text)
		}
		if !doneBefore {
			s.coordinator.trail = append(s.coordinator.trail, "replace "+old)
			s.Write(file, strings.ReplaceAll(text, old, replacement))
		}
	}
}

func git(args ...string) act { return func(s scene) { s.Git(args...) } }

// inMain acts in the main checkout, wherever the actor was sent.
func inMain(acts ...act) act {
	return func(s scene) { inOrder(acts...)(scene{s.coordinator.project, s.coordinator}) }
}

// typingMistakes would keep a plan open for no reason that the catalogue is about.
var typingMistakes = []string{"USAGE", "BAD_USAGE", "UNKNOWN_FLAG", "UNKNOWN_COMMAND", "PHASE_NOT_FOUND", "NOT_FOUND"}

// byHand gives a command that next did not offer. PLAN is the plan's folder, and PHASE its one phase's file.
func byHand(command string, more ...string) act {
	places := strings.NewReplacer("PLAN", pipeline.PlanDir, "PHASE", "execution-plan/index.md")
	args := slices.Concat(strings.Fields(places.Replace(command)), more)
	return func(s scene) {
		c := s.coordinator
		result := c.call(args, "")
		if slices.Contains(typingMistakes, result.Code) {
			c.t.Fatalf("%q is mistyped: %s", args, result.Stdout)
		}
		if result.Data == nil && !slices.Contains(c.refusals, refused(result)) {
			c.refusals = append(c.refusals, refused(result))
		}
	}
}
