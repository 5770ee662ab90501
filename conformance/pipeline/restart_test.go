package pipeline

import (
	"regexp"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"pocketto/conformance/native"
	"pocketto/core/base/world"
	"pocketto/host"
)

type stopped struct{}

// runUntil runs a command, but stops it dead before its nth change to the
// world. It reports whether that came before the end.
func runUntil(p *native.Project, args []string, n int) (wasStopped bool) {
	defer func() {
		if cause := recover(); cause != nil {
			if _, wasStopped = cause.(stopped); !wasStopped {
				panic(cause)
			}
		}
	}()
	p.Call(host.Request{Args: args}, func(serve world.Host, _ []string) world.Host {
		return func(fields ...string) []string {
			changesGit := fields[0] == "run" && slices.ContainsFunc(fields, func(word string) bool {
				return slices.Contains([]string{"merge", "update-ref", "add", "remove", "commit", "reset", "switch"}, word)
			})
			if changesGit || slices.Contains([]string{"replace", "remove"}, fields[0]) {
				if n--; n == 0 {
					panic(stopped{})
				}
			}
			return serve(fields...)
		}
	})
	return false
}

// The two runs may lie on either side of midnight, and a handoff commits the date.
var datesAndIDs = regexp.MustCompile(`\d{4}-\d\d-\d\d|\b[0-9a-f]{10,64}\b`)

// A command that passed just before a stop is not run again.
var reusedPass = regexp.MustCompile(`"passed earlier on the same code",\s+"reused": true`)

func endState(p *native.Project) []byte {
	// A close that is cut short leaves some records to a later commit.
	history := p.Git("log", "--topo-order", "--format=%s%d", "--name-status", "--invert-grep", "--grep=^chore(pocket): record")
	history += "\n" + p.Git("status", "--porcelain")
	state := reusedPass.ReplaceAllString(history+"\n"+records(p), `"exited with status 0"`)
	return datesAndIDs.ReplaceAll([]byte(state), []byte("*"))
}

func TestARestartedDriverEndsInTheSameState(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(*native.Project) *Team{"story": Story, "stacked": stackedChain} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			steady, restarted := native.New(t), native.New(t)
			Driver{T: t, Runner: inProcess{steady}, Team: setUp(steady)}.Finish()
			team := setUp(restarted)
			if stops := finishHaltingly(t, *team); stops < 5 || team.Unfinished() != "" {
				t.Errorf("after %d commands were stopped: %s", stops, team.Unfinished())
			}
			if changes := diff.Diff("steady", endState(steady), "restarted", endState(restarted)); changes != nil {
				t.Errorf("the two ended differently:\n%s", changes)
			}
		})
	}
}

// finishHaltingly makes a new driver and team for every step, loses each packet
// once, and stops each other command after one, two, three… of its changes.
func finishHaltingly(t *testing.T, script Team) (stops int) {
	tries, last := 0, ""
	for range 3 * script.StepLimit() {
		team := script
		d := Driver{T: t, Runner: inProcess{team.Project}, Team: &team}
		steps := d.Next()
		if len(steps) == 0 {
			break
		}
		step := steps[0]
		if event := Event(step, nil); event != last {
			last, tries = event, 0
		}
		switch tries++; {
		case step.Has("role") && tries == 1:
			team.Must(step.Texts("args")...)
		case step.Has("role"):
			d.Take(step)
		case step.Has("decision") && !team.Agree(step):
		case runUntil(team.Project, withReason(step.Texts("args")), tries+1):
			stops++
		}
	}
	return stops
}
