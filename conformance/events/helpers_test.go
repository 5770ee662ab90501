// Package events tests the journal, delivery, handoffs, locks and meta on the core in-process.
package events

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/host"
)

const (
	plan = story.Plan
	spec = story.Spec
)

var (
	drain   = []string{"lifecycle", "drain", spec}
	repair  = []string{"lifecycle", "repair", spec}
	review  = []string{"log", "update", plan, "phase-1.md", "REVIEW"}
	block   = []string{"log", "update", plan, "phase-1.md", "BLOCKED", "--reason", "waiting"}
	handoff = []string{"log", "handoff", plan, "phase-1.md"}
	stack   = []string{"log", "init", plan, "--phase-branches", "stacked"}
	approve = []string{"approve", story.SpecFile}
)

// project is one test's project, with assertions.
type project struct {
	*native.Project
	t *testing.T
}

func open(t *testing.T, stage *story.Stage) project {
	t.Parallel()
	return project{stage.Open(t), t}
}

// want compares pairs of a dotted path and its value as text; # is a length.
func (p project) want(value any, pairs ...string) {
	p.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := at(value, pair[0]); got != pair[1] {
			p.t.Fatalf("%s is %s, want %s in %s", pair[0], got, pair[1], jsondoc.Compact(value))
		}
	}
}

func at(value any, path string) string {
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(*jsondoc.Object)
		list, _ := value.([]any)
		if value = object.Get(key); key == "#" {
			value = len(list)
		} else if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	return jsondoc.Compact(value)
}

func (p project) file(name string) any {
	p.t.Helper()
	value, syntax := jsondoc.Parse(p.Read(name))
	if syntax != nil {
		p.t.Fatalf("%s: %s", name, syntax.Message)
	}
	return value
}

func (p project) journal(pairs ...string) {
	p.t.Helper()
	p.want(p.file(story.Journal), pairs...)
}

// says requires parts in a text, or in a value's JSON.
func (p project) says(value any, parts ...string) {
	p.t.Helper()
	text, ok := value.(string)
	if !ok {
		text = jsondoc.Compact(value)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Fatalf("%q is missing from %s", part, text)
		}
	}
}

func (p project) equal(got, want any) {
	p.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Fatalf("got %v, want %v", got, want)
	}
}

func (p project) unchangedBy(act func()) {
	p.t.Helper()
	before := story.ReadTree(p.t, p.Dir)
	act()
	if changed := before.Differences(story.ReadTree(p.t, p.Dir)); changed != "" {
		p.t.Fatalf("these changed: %s", changed)
	}
}

// refused requires a refusal that writes nothing, and returns its output.
func (p project) refused(code string, args ...string) (output string) {
	p.t.Helper()
	p.unchangedBy(func() { output = p.fails(code, p.Run(args...)) })
	return output
}

func (p project) fails(code string, result native.Result) string {
	p.t.Helper()
	if result.Code != code {
		p.t.Fatalf("want %s, got %s", code, result.Stdout)
	}
	return result.Stdout
}

func (p project) text(args ...string) string {
	result := p.Call(host.Request{Args: args}, nil)
	return result.Stdout + result.Stderr
}

// through runs a command with intercept before the host. A nil reply lets the call pass.
func (p project) through(intercept func(call []string) []string, args ...string) native.Result {
	return p.Call(host.Request{Args: append([]string{"--json"}, args...)}, func(real world.Host, _ []string) world.Host {
		return func(call ...string) []string {
			if reply := intercept(call); reply != nil {
				return reply
			}
			return real(call...)
		}
	})
}

// failing makes one primitive fail for the paths that end in suffix.
func failing(primitive, suffix, kind string) func([]string) []string {
	return func(call []string) []string {
		if call[0] == primitive && strings.HasSuffix(call[1], suffix) {
			return []string{kind, "injected"}
		}
		return nil
	}
}

func (p project) replace(name, old, replacement string) {
	p.t.Helper()
	story.Replace(p.t, p.Project, name, old, replacement)
}

func (p project) check(err error) {
	p.t.Helper()
	story.Check(p.t, err)
}

func (p project) remove(name string) { p.check(os.RemoveAll(p.Path(name))) }

func (p project) exists(name string) bool {
	_, err := os.Lstat(p.Path(name))
	return err == nil
}

func (p project) toCRLF(name string) { p.Write(name, strings.ReplaceAll(p.Read(name), "\n", "\r\n")) }

func (p project) commitAll() {
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "-m", "Keep the records")
}

func (p project) program(name, script string) {
	p.Write(name, "#!/bin/sh\n"+script+"\n")
	p.check(os.Chmod(p.Path(name), 0o755))
}

// adapter registers and trusts a script, as story.Register describes.
func (p project) adapter(script string) {
	story.Register(p.Project, script)
	p.Must("lifecycle", "trust")
}

// answer is a script that prints the event's id and these further members.
func answer(members string) string {
	return `printf '{"event_id":"%s",%s}' "$id" '` + members + `'`
}

// calls lists the revisions that the adapter was started for.
func (p project) calls() (revisions []string) {
	content, _ := os.ReadFile(filepath.Join(p.Dir, "..", "calls"))
	for _, id := range strings.Fields(string(content)) {
		revisions = append(revisions, id[strings.LastIndexByte(id, ':')+1:])
	}
	return revisions
}

func (p project) clock(time string) { story.SetClock(p.Project, "2026-03-02T"+time+".000Z") }

func (p project) shell(dir, script string) string {
	p.t.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env = p.Path(dir), p.Env
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// unbind makes the log one of an earlier release, which takes the plan's texts as they are.
func (p project) unbind() {
	value, _ := jsondoc.Parse(p.Read(story.Log))
	log := value.(*jsondoc.Object)
	log.Child("header").Delete("approved_text")
	p.Write(story.Log, jsondoc.Pretty(log))
}
