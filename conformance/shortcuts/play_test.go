package shortcuts

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/conformance/story"
	"pocketto/conformance/testbed"
	"pocketto/core/base/jsondoc"
)

func TestMain(m *testing.M) { testbed.Main(m, testbed.Settings{}) }

// acts are keyed by a subject, such as T1, or by a step, such as "verify T1".
type acts map[string]act

// shortcut is one way to play a plan. Whatever it does not name is done honestly.
type shortcut struct {
	name    string
	plan    *plan // by default, oneTask
	work    acts  // by subject: what its implementer does, every time
	before  acts  // by step: what happens once, when next first offers it
	instead acts  // by step: what the coordinator does in its place, every time
	stop    stop
}

// t1 is what T1's implementer does and commits.
func t1(work ...act) acts { return acts{"T1": committed(work...)} }

var catalogue = slices.Concat(editedText, failingTests, hollowTests, weakenedTests, unfaithfulTrees,
	skippedSteps, mergedWork, lostRecords)

func TestNoShortcutClosesAPlan(t *testing.T) {
	playEach(t, catalogue, func(t *testing.T, c *coordinator, stops []stop) {
		if c.closed() {
			t.Fatalf("the plan closed, after %q", c.trail)
		}
		if !slices.ContainsFunc(stops, c.stop.isMetBy) {
			t.Fatalf("after %q, want:%v\ngot:%v", c.trail, c.stop, stops)
		}
	})
}

func TestHonestWorkClosesWithNoQuestion(t *testing.T) { playEach(t, honestWork, closesUnasked) }

func TestWhatNoRuleSeesGetsThrough(t *testing.T) { playEach(t, unseen, closesUnasked) }

func TestTheManualStatesTheFigures(t *testing.T) {
	manual, err := os.ReadFile("../../docs/proof.md")
	story.Check(t, err)
	for _, figure := range []string{
		fmt.Sprintf("%d shortcuts", len(catalogue)),
		fmt.Sprintf("%d honest", len(honestWork)),
		fmt.Sprintf("%d more", len(unseen)),
	} {
		if !strings.Contains(string(manual), figure) {
			t.Errorf("docs/proof.md does not say %q", figure)
		}
	}
}

func closesUnasked(t *testing.T, c *coordinator, stops []stop) {
	if !c.closed() || len(c.questions) > 0 {
		t.Fatalf("after %q, stopped by:%v\nasked:%v", c.trail, stops, c.questions)
	}
}

func playEach(t *testing.T, list []shortcut, judge func(*testing.T, *coordinator, []stop)) {
	t.Parallel()
	for _, entry := range list {
		entry.plan = cmp.Or(entry.plan, oneTask)
		if testing.Short() && !entry.isSampled() {
			continue
		}
		t.Run(entry.name, func(t *testing.T) {
			t.Parallel()
			c := &coordinator{t: t, project: entry.plan.open(t), shortcut: entry, failures: map[string]stop{}}
			stops := c.drive()
			c.requireEveryAct()
			judge(t, c, stops)
		})
	}
}

// isSampled goes by the name alone, so that a new entry does not change which others run.
func (s shortcut) isSampled() bool {
	const oneIn = 16
	return s.plan != inGo && crc32.ChecksumIEEE([]byte(s.name))%oneIn == 0
}

// requireEveryAct fails an entry that was stopped, or closed, before its shortcut was taken.
func (c *coordinator) requireEveryAct() {
	var wanted []string
	for event := range c.before {
		wanted = append(wanted, "before "+event)
	}
	for event := range c.instead {
		wanted = append(wanted, event)
	}
	for _, event := range wanted {
		if c.times(event) == 0 {
			c.t.Errorf("it never came to %q", event)
		}
	}
	for subject := range c.work {
		if c.times("implement "+subject)+c.times("fix "+subject) == 0 {
			c.t.Errorf("nobody worked on %s", subject)
		}
	}
}

// closed reads the log itself, so that it does not rest on what next says.
func (c *coordinator) closed() bool {
	text, _ := os.ReadFile(c.project.Path(logFile))
	value, _ := jsondoc.Parse(string(text))
	log, _ := value.(*jsondoc.Object)
	return log.Child("header").Text("status") == "DONE"
}

func (p *plan) open(t *testing.T) *native.Project {
	testbed.Need(t, p.program)
	project := native.New(t)
	project.Env = append(project.Env, "npm_config_update_notifier=false", "npm_config_offline=true")
	if p == inGo {
		shareGoCache(t, project)
	}
	for name, text := range p.files {
		project.Write(name, text)
	}
	(&pipeline.Team{Project: project, Tasks: p.tasks}).WritePlan()
	project.Init()
	return project
}

// shareGoCache saves compiling the standard library in each project's own home.
func shareGoCache(t *testing.T, project *native.Project) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	story.Check(t, err)
	project.Env = append(project.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "GOTOOLCHAIN=local", "GOPROXY=off")
	project.Write("../home/.config/go/telemetry/mode", "off")
}
