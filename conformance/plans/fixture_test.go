package plans

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/plan"
)

const (
	dir       = "docs/pocket/plans/2026-03-02-demo"
	specFile  = "docs/pocket/spec/2026-03-02-demo/demo.md"
	planFile  = dir + "/execution-plan.md"
	logFile   = dir + "/log.json"
	layoutDir = dir + "/execution-plan/"
	indexFile = layoutDir + "index.md"
)

// packet is a body with all seven fields, whose text names its task.
func packet(number int) string {
	var body strings.Builder
	for _, field := range plan.Fields {
		fmt.Fprintf(&body, "## %s\nThe %s of task %d.\n\n", field, strings.ToLower(field), number)
	}
	return body.String()
}

// planOf is a faultless plan of Task 1, Task 2 and so on, named "Step N".
func planOf(annotations ...string) string {
	var tasks, rows strings.Builder
	for i, annotation := range annotations {
		fmt.Fprintf(&tasks, "### Task %d: Step %[1]d %s\n\n%s---\n\n", i+1, annotation, packet(i+1))
		fmt.Fprintf(&rows, "| T%d | Step %[1]d |\n", i+1)
	}
	return fmt.Sprintf("# EXECUTION PLAN — Demo\n\n**Date:** 2026-03-02\n**Spec:** %s\n**Status:** approved\n**Total tasks:** %d\n\n"+
		"## Execution Overview\n\nIn order.\n\n## Pocket Packets\n\n---\n\n%s## Plan Summary\n\n| Task | Name |\n|---|---|\n%s",
		specFile, len(annotations), tasks.String(), rows.String())
}

// levels annotates tasks so that each depends on the whole level before it.
func levels(widths ...int) []string {
	var annotations, previous []string
	for _, width := range widths {
		annotation := "[prereq]"
		if previous != nil {
			annotation = "[depends: " + strings.Join(previous, ", ") + "]"
		}
		previous = nil
		for range width {
			annotations = append(annotations, annotation)
			previous = append(previous, fmt.Sprint("T", len(annotations)))
		}
	}
	return annotations
}

func chain(length int) []string { return levels(slices.Repeat([]int{1}, length)...) }

type fixture struct {
	*native.Project
	t native.T
}

// drafted is a folder with a spec and a plan, and no repository.
func drafted(t native.T, text string) fixture {
	f := fixture{native.New(t), t}
	f.Write(specFile, "# Demo\n")
	f.Write(planFile, text)
	return f
}

// started is a repository with a structured plan and a new log.
func started(t native.T, annotations ...string) fixture {
	t.Helper()
	f := drafted(t, planOf(annotations...))
	f.Init()
	f.Must("structure", planFile)
	f.Must("log", "init", dir)
	return f
}

func (f fixture) dryRun() native.Result { return f.Run("structure", planFile, "--dry-run") }

func swap(t native.T, text, old, replacement string) string {
	t.Helper()
	contains(t, text, old)
	return strings.Replace(text, old, replacement, 1)
}

func (f fixture) edit(file, old, replacement string) {
	f.t.Helper()
	f.Write(file, swap(f.t, f.Read(file), old, replacement))
}

func (f fixture) remove(file string) {
	f.t.Helper()
	equal(f.t, os.Remove(f.Path(file)), nil)
}

// files is everything in the work tree.
func (f fixture) files() map[string]string {
	files := map[string]string{}
	equal(f.t, filepath.WalkDir(f.Dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git":
			return fs.SkipDir
		case !entry.IsDir():
			files[filepath.ToSlash(path[len(f.Dir)+1:])] = f.Read(path)
		}
		return nil
	}), nil)
	return files
}

// unchanged runs a command that must answer with code, empty for success, and change no file.
func (f fixture) unchanged(code string, args ...string) native.Result {
	f.t.Helper()
	before := f.files()
	result := f.Run(args...)
	if result.Code != code || (result.Status == 0) != (code == "") {
		f.t.Fatalf("%q: want the code %q, got status %d and %s", args, code, result.Status, result.Stdout)
	}
	if !maps.Equal(before, f.files()) {
		f.t.Fatalf("%q changed a file", args)
	}
	return result
}

func (f fixture) log() *jsondoc.Object {
	value, _ := jsondoc.Parse(f.Read(logFile))
	return value.(*jsondoc.Object)
}

// task finds a task in the log, and the file of its phase.
func (f fixture) task(id string) (task *jsondoc.Object, phaseFile string) {
	for _, phase := range f.log().Children("phases") {
		for _, task := range phase.Children("tasks") {
			if task.Text("id") == id {
				return task, phase.Text("file")
			}
		}
	}
	f.t.Fatalf("the log has no %s", id)
	return nil, ""
}

func update(phaseFile string, args ...string) []string {
	return append([]string{"log", "update", dir, phaseFile}, args...)
}

func (f fixture) done(id, commit string, flags ...string) []string {
	_, phaseFile := f.task(id)
	return append(update(phaseFile, "DONE", "--task", id, "--sha", commit), flags...)
}

func verdictFile(id string) string { return dir + "/reviews/" + id + "-review.json" }

func passFile(phase int) string {
	return fmt.Sprintf("%s/reviews/phase-pass-phase-%d.json", dir, phase)
}

// approve writes a passing test run, and a passing verdict as an agent does.
func (f fixture) approve(id, commit string) {
	if git.IsID(commit) {
		story.Tested(f.Project, dir, id, commit)
	}
	f.Write(verdictFile(id), `{
  "task_id": "`+id+`",
  "cycle": 1,
  "timestamp": "2026-03-02T16:30:00+07:00",
  "stage_1": {"status": "PASS", "issues": []},
  "stage_2": {"assessment": "Approved", "issues": [], "status": "PASS"},
  "overall": "REVIEW_PASS",
  "fix_instructions": "",
  "reviewed_sha": "`+commit+`"
}
`)
}

func (f fixture) tested(phase int) { story.Tested(f.Project, dir, fmt.Sprint("phase-", phase), "HEAD") }

func (f fixture) pass(phase int) {
	f.tested(phase)
	f.Write(passFile(phase), fmt.Sprintf(`{"phase_key": "phase-%d", "findings": [], "status": "PHASE_PASS_CLEAN"}`, phase))
}

// finish takes tasks to DONE, each with a commit to src/<id>, and returns the last commit.
func (f fixture) finish(ids ...string) (commit string) {
	f.t.Helper()
	for _, id := range ids {
		commit = f.Commit("src/"+id, id+"\n")
		f.approve(id, commit)
		f.Must(f.done(id, commit)...)
	}
	return commit
}

// review finishes a phase's tasks and moves it to REVIEW.
func (f fixture) review(phase int, ids ...string) (phaseFile string) {
	f.t.Helper()
	f.finish(ids...)
	f.pass(phase)
	phaseFile = f.log().Children("phases")[phase-1].Text("file")
	f.Must(update(phaseFile, "REVIEW")...)
	return phaseFile
}

func findings(result native.Result) []*jsondoc.Object {
	return append(result.Error.Child("details").Children("findings"), result.Data.Children("warnings")...)
}

// column joins one key of each object.
func column(objects []*jsondoc.Object, key string) string {
	var values []string
	for _, object := range objects {
		values = append(values, strings.Trim(jsondoc.Compact(object.Get(key)), `"`))
	}
	return strings.Join(values, " ")
}

func rules(result native.Result) string { return column(findings(result), "rule") }

// withRule keeps the findings of one rule, of which there must be some.
func withRule(t native.T, result native.Result, rule string) []*jsondoc.Object {
	t.Helper()
	kept := slices.DeleteFunc(findings(result), func(f *jsondoc.Object) bool { return f.Text("rule") != rule })
	if len(kept) == 0 {
		t.Fatalf("no finding has the rule %s: %s", rule, result.Stdout)
	}
	return kept
}

// phasesOf is structure's phases as "T1,T2,T3 T4,T5,T6,T7".
func phasesOf(data *jsondoc.Object) string {
	var phases []string
	for _, phase := range data.Children("phases") {
		phases = append(phases, strings.Join(phase.Texts("tasks"), ","))
	}
	return strings.Join(phases, " ")
}

func keys(object *jsondoc.Object) string {
	var names []string
	for _, member := range object.Members {
		names = append(names, member.Key)
	}
	return strings.Join(names, " ")
}

func lineOf(text, part string) int {
	before, _, _ := strings.Cut(text, part)
	return strings.Count(before, "\n") + 1
}

func equal[V comparable](t native.T, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func contains(t native.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func lacks(t native.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Fatalf("%q is in:\n%s", part, text)
	}
}
