package github

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/conformance/testbed"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/adapter"
	"pocketto/enterprise"
	"pocketto/host"
	"pocketto/host/system"
)

const (
	planID   = "2026-03-02-word-tally"
	planDir  = "docs/pocket/plans/" + planID
	specDir  = "docs/pocket/spec/" + planID
	specFile = specDir + "/word-tally.md"
	metaFile = specDir + "/.pocket-meta.json"
	phase1   = "pocket/" + planID + "/phase-1"
	phase2   = "pocket/" + planID + "/phase-2"
	feature  = "feature"
)

// The revisions of the example plan's events.
const (
	approved                                 = 1
	complete1, complete2, unstackedClosed    = 2, 3, 4
	handedOff1, handedOff2, stackedAndClosed = 3, 5, 6
)

// scene is the example project, its bare origin and a fake GitHub.
type scene struct {
	*native.Project
	t    *testing.T
	hub  *Fake
	now  time.Time
	last int // the newest revision that reaches the adapter; 0 for any
	// review, if set, records the reviews of each task and phase.
	review func(subject string)
	// around, if set, stands between the Enterprise module and its host.
	around func(real world.Host, fields []string) []string
}

func needGH(t *testing.T) {
	t.Helper()
	needDescriptions(t)
	testbed.Need(t, "gh")
}

func needDescriptions(t *testing.T) {
	t.Helper()
	testbed.Long(t)
	if _, err := os.Stat("../tools/node_modules"); err != nil {
		t.Skip("needs GitHub's API descriptions, from `npm run pretest`")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func copyTree(t *testing.T, from, to string) {
	t.Helper()
	must(t, os.CopyFS(to, os.DirFS(from)))
}

func blank(t *testing.T) *scene {
	needGH(t)
	s := &scene{Project: native.New(t), t: t, now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	var err error
	s.hub, err = Start(s.Path("../origin.git"))
	must(t, err)
	s.Env = append(s.Env, s.hub.Env()...)
	t.Cleanup(func() {
		must(t, s.hub.Close())
		seen.Lock()
		defer seen.Unlock()
		seen.exchanges = append(seen.exchanges, s.hub.Log...)
	})
	return s
}

// fresh is the project before any command, with main on origin.
func fresh(t *testing.T) *scene {
	s := blank(t)
	copyTree(t, "../../testdata/example", s.Dir)
	s.Init()
	s.Git("init", "--quiet", "--bare", "--template=", "../origin.git")
	s.Git("remote", "add", "origin", URL+".git")
	s.Git("config", "url.../origin.git.insteadOf", URL+".git")
	// gh itself would choose this one.
	s.Git("remote", "add", "upstream", "https://"+Host+"/public/demo.git")
	s.Git("push", "--quiet", "origin", "main")
	return s
}

// work takes the plan to its close, leaving every event undelivered.
func (s *scene) work(branches string) {
	s.must("approve", specFile)
	s.start(branches)
	s.workPhase(1)
	s.workPhase(2)
}

func (s *scene) start(branches string) {
	s.must("structure", planDir+"/execution-plan.md")
	if branches == "none" {
		s.Git("switch", "--quiet", "-c", feature)
	}
	s.must("log", "init", planDir, "--phase-branches", branches)
}

func (s *scene) workPhase(number int) {
	review := s.review
	if review == nil {
		review = func(subject string) { s.must(s.Passing(planDir, subject)...) }
	}
	key := "phase-" + strconv.Itoa(number)
	file := "execution-plan/" + key + ".md"
	for _, task := range [][]string{{"T1", "T2", "T3"}, {"T4", "T5", "T6", "T7", "T8"}}[number-1] {
		s.Commit("src/"+task+".sh", "one\ntwo\nthree\n")
		story.Tested(s.Project, planDir, task, "HEAD")
		review(task)
		s.must("log", "update", planDir, file, "DONE", "--task", task, "--sha", s.Git("rev-parse", "HEAD"))
	}
	story.Tested(s.Project, planDir, key, "HEAD")
	review(key)
	s.must("log", "update", planDir, file, "REVIEW")
	s.must("close", planDir)
}

var templates = map[string]*sync.Once{"stacked": {}, "none": {}}

// finished is a copy of the closed plan, with the adapter installed and nothing delivered.
func finished(t *testing.T, branches string, install ...string) *scene {
	needGH(t)
	template := filepath.Join(os.TempDir(), branches)
	templates[branches].Do(func() {
		s := fresh(t)
		s.work(branches)
		copyTree(t, filepath.Dir(s.Dir), template)
	})
	s := blank(t)
	copyTree(t, template, filepath.Dir(s.Dir))
	s.must(append([]string{"enterprise", "install"}, install...)...)
	return s
}

func stacked(t *testing.T) *scene { return finished(t, "stacked", "--push-consent", "phase-branches") }

// unstacked has its issue as #1 and, opened by the user, its pull request as #2.
func unstacked(t *testing.T) *scene {
	s := finished(t, "none")
	s.deliver(approved)
	s.Git("push", "--quiet", "origin", feature)
	s.hub.Add(Issue{Author: Me, Head: feature, Base: "main", Body: "refs #1"})
	return s
}

// fork copies the scene as it is now.
func (s *scene) fork(t *testing.T) *scene {
	other := blank(t)
	copyTree(t, filepath.Dir(s.Dir), filepath.Dir(other.Dir))
	other.hub.State, other.now = s.hub.State, s.now
	other.hub.Issues, other.hub.Comments = slices.Clone(s.hub.Issues), slices.Clone(s.hub.Comments)
	other.must("lifecycle", "trust")
	return other
}

type killed struct{}

// delegate links the Enterprise module natively, where a host would run its bytes.
func (s *scene) delegate(fields []string) (reply []string) {
	args := fields[3:]
	if args[1] == adapter.Reserved && s.last > 0 {
		if event := s.parse(args[3]); event.Int("revision") > s.last {
			return []string{"", world.Exited, "0", fmt.Sprintf(`{"event_id": %q, "status": "retryable", "wait_ms": 1}`, event.Text("event_id")), ""}
		}
	}
	request, err := host.Request{Args: args, Dir: fields[1]}.Fields()
	must(s.t, err)
	call := system.NewCall(context.Background(), system.Options{Env: s.Env, Enterprise: true})
	defer call.Close()
	defer func() {
		if cause := recover(); cause == (killed{}) {
			reply = []string{"", world.Signalled, "0", "", ""}
		} else if cause != nil {
			panic(cause)
		}
	}()
	enterprise.Serve(func(fields ...string) []string {
		if s.around != nil {
			return s.around(call.Serve, fields)
		}
		return call.Serve(fields...)
	}, request)
	return []string{"", world.Exited, strconv.Itoa(call.Result().Status), call.Result().Stdout, call.Result().Stderr}
}

func (s *scene) setEnv(name, value string) {
	s.Env = append(slices.DeleteFunc(slices.Clone(s.Env), func(setting string) bool { return strings.HasPrefix(setting, name+"=") }), name+"="+value)
}

func (s *scene) run(args ...string) native.Result {
	s.t.Helper()
	s.setEnv("POCKETTO_LIFECYCLE_NOW", store.Timestamp(s.now))
	return s.Call(host.Request{Args: append([]string{"--json"}, args...)}, func(real world.Host, _ []string) world.Host {
		return func(fields ...string) []string {
			if fields[0] == "delegate" {
				return s.delegate(fields)
			}
			return real(fields...)
		}
	})
}

func (s *scene) must(args ...string) *jsondoc.Object {
	s.t.Helper()
	result := s.run(args...)
	if result.Data == nil {
		s.t.Fatalf("pocketto %s: %s", strings.Join(args, " "), result.Stdout)
	}
	return result.Data
}

func (s *scene) refused(code string, args ...string) string {
	s.t.Helper()
	result := s.run(args...)
	if result.Code != code {
		s.t.Fatalf("pocketto %s: want %s, got %s", strings.Join(args, " "), code, result.Stdout)
	}
	return result.Error.Text("message")
}

// drain makes one pass, a day after the last, as far as a revision. It returns the last entry up to there.
func (s *scene) drain(revision int) (entry *jsondoc.Object) {
	s.t.Helper()
	s.last, s.now = revision, s.now.Add(24*time.Hour)
	for _, delivery := range s.must("lifecycle", "drain", specDir).Children("deliveries") {
		if delivery.Int("revision") <= revision {
			entry = delivery
		}
	}
	return entry
}

func (s *scene) deliver(revision int) *jsondoc.Object {
	s.t.Helper()
	entry := s.drain(revision)
	if s.delivery(revision).Text("status") != "succeeded" {
		s.t.Fatalf("r%d was not delivered: %s", revision, jsondoc.Compact(entry))
	}
	return entry
}

// waits requires a drain to stop at the event for this reason, at no cost, and returns the adapter's words.
func (s *scene) waits(revision int, code string) string {
	s.t.Helper()
	entry, stored := s.drain(revision), s.delivery(revision)
	if entry.Child("error").Text("code") != code || stored.Text("status") != "retryable" || stored.Int("attempts") != 0 {
		s.t.Fatalf("want r%d to wait with %s and no attempt spent, got %s and %s", revision, code, jsondoc.Compact(entry), jsondoc.Compact(stored))
	}
	return entry.Text("cause")
}

func (s *scene) parse(file string) *jsondoc.Object {
	s.t.Helper()
	value, syntax := jsondoc.Parse(s.Read(file))
	if syntax != nil {
		s.t.Fatal(syntax)
	}
	return value.(*jsondoc.Object)
}

func (s *scene) delivery(revision int) *jsondoc.Object {
	return s.parse(specDir + "/lifecycle.json").Children("events")[revision-1].Child("delivery")
}

// forget makes the events from a revision on undelivered, as in a clone that never saw their delivery.
func (s *scene) forget(revision int) {
	journal := s.parse(specDir + "/lifecycle.json")
	for _, event := range journal.Children("events")[revision-1:] {
		event.Set("delivery", jsondoc.New("status", "pending", "attempts", 0))
	}
	s.Write(specDir+"/lifecycle.json", jsondoc.Pretty(journal))
	must(s.t, os.RemoveAll(s.Path(".git/pocketto/delivered")))
}

// redo has the adapter handle a delivered event afresh.
func (s *scene) redo(revision int) *jsondoc.Object {
	s.t.Helper()
	s.forget(revision)
	s.must("meta", "set", specDir, "lifecycle_delivery.last_applied_revision", strconv.Itoa(revision-1))
	return s.deliver(revision)
}

// fail overwrites a task's verdict with a failing one. Each finding is "location description".
func (s *scene) fail(task string, findings ...string) {
	issues := []object{}
	for _, finding := range findings {
		location, description, _ := strings.Cut(finding, " ")
		issues = append(issues, object{"severity": "Important", "location": location, "description": description})
	}
	content, err := json.Marshal(object{"task_id": task, "overall": "REVIEW_FAIL", "stage_2": object{"status": "FAIL", "issues": issues}})
	must(s.t, err)
	s.Write(planDir+"/reviews/"+task+"-review.json", string(content))
}

// comments lists the bodies on an issue or pull request that start with a prefix.
func (s *scene) comments(number int, prefix string) (bodies []string) {
	for _, comment := range s.hub.Comments {
		if comment.Issue == number && comment.Path == "" && !comment.Deleted && strings.HasPrefix(comment.Body, prefix) {
			bodies = append(bodies, comment.Body)
		}
	}
	return bodies
}

// inventory is what GitHub holds, one line each.
func (s *scene) inventory() string {
	var lines []string
	for at, issue := range s.hub.Issues {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("#%d %s %s>%s", at+1, issue.state(), issue.Head, issue.Base), " >"))
	}
	for _, comment := range s.hub.Comments {
		first, _, _ := strings.Cut(comment.Body, "\n")
		if comment.Path != "" {
			first = fmt.Sprintf("%s:%d %s", comment.Path, comment.Line, first)
		}
		if comment.Resolved {
			first += " (resolved)"
		}
		if !comment.Deleted && comment.Author == Me {
			lines = append(lines, fmt.Sprintf("on #%d %s", comment.Issue, first))
		}
	}
	return strings.Join(lines, "\n")
}

func (s *scene) holds(want ...string) {
	s.t.Helper()
	equal(s.t, s.inventory(), strings.Join(want, "\n"))
}

func (s *scene) writes() (count int) {
	for _, exchange := range s.hub.Log {
		if exchange.Method != "GET" && !strings.Contains(fmt.Sprint(exchange.Request), "query($owner") {
			count++
		}
	}
	return count
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%.3000s", part, text)
		}
	}
}

const (
	summary1 = "<!-- pocket-phase-1-summary -->"
	summary2 = "<!-- pocket-phase-2-summary -->"
	tasklist = "<!-- pocket-tasklist -->"
)
