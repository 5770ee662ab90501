package corpus

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

const (
	plansDir = "docs/pocket/plans"
	planDir  = plansDir + "/old"
	planFile = planDir + "/execution-plan.md"
	logFile  = planDir + "/log.json"
)

// folder is a project with one plan of a corpus.
type folder struct {
	*native.Project
	t *testing.T
}

func openFolder(t *testing.T, dir string) folder { return folder{copied(t, dir, planDir), t} }

func (f folder) log() *jsondoc.Object {
	value, _ := jsondoc.Parse(f.Read(logFile))
	return value.(*jsondoc.Object)
}

func (f folder) files() story.Tree {
	files := story.ReadTree(f.t, f.Dir)
	for name := range files {
		if strings.HasPrefix(name, ".git/") {
			delete(files, name)
		}
	}
	return files
}

// unchanged requires the code, which is empty for success, and that no file changes.
func (f folder) unchanged(code string, args ...string) {
	f.t.Helper()
	before := f.files()
	if result := f.Run(args...); result.Code != code || (result.Status == 0) != (code == "") {
		f.t.Errorf("%q: want the code %q, got status %d and %s", args, code, result.Status, result.Stdout)
	}
	equal(f.t, "changed by "+strings.Join(args, " "), f.files().Differences(before), "")
}

// texts is one key of each finding under a rule.
func texts(findings []*jsondoc.Object, rule, key string) []string {
	var values []string
	for _, finding := range findings {
		if finding.Text("rule") == rule {
			values = append(values, finding.Text(key))
		}
	}
	return values
}

func requireEachHolds(t *testing.T, texts []string, count int, part string) {
	t.Helper()
	if len(texts) != count || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(text, part) }) {
		t.Errorf("want %d that hold %q, got %q", count, part, texts)
	}
}

func phasesOf(data *jsondoc.Object) string {
	var phases []string
	for _, phase := range data.Children("phases") {
		phases = append(phases, strings.Join(phase.Texts("tasks"), ","))
	}
	return strings.Join(phases, " ")
}

func (f folder) testStructure(want expected) {
	story.Check(f.t, os.RemoveAll(f.Path(logFile)))
	result := f.Run("structure", planFile, "--dry-run")
	equal(f.t, "the refusal", result.Code, want.refusal)
	findings := result.Error.Child("details").Children("findings")
	switch {
	case want.flow != "":
		equal(f.t, "the flow", result.Data.Text("executionFlow"), want.flow)
	case want.phases != "":
		equal(f.t, "the phases", phasesOf(result.Data), want.phases)
	case want.otherShape:
		requireEachHolds(f.t, texts(findings, "packets-section", "fix"), 1, "## Pocket Packets")
		requireEachHolds(f.t, texts(findings, "plan-title", "fix"), 1, "# EXECUTION PLAN — ")
	case want.vagueDepends > 0:
		requireEachHolds(f.t, texts(findings, "unknown-task-ref", "source"), want.vagueDepends, "[depends: all ")
		requireEachHolds(f.t, texts(findings, "not-a-task", "message"), want.strayPackets, "packet of "+want.strayIn)
	}
}

func (f folder) testOldLog(want expected) {
	const tooOld = "PIPELINE_TOO_OLD"
	f.Init()
	phase := f.log().Children("phases")[0].Text("file")
	f.unchanged(tooOld, "log", "init", planDir)
	f.unchanged(tooOld, "log", "close", planDir)
	f.unchanged(tooOld, "log", "update", planDir, phase, "REVIEW")
	f.unchanged(tooOld, "log", "update", planDir, phase, "BLOCKED", "--task", "T1")
	f.unchanged(tooOld, "log", "update", planDir, phase, "--correction", "HEAD")
	if want.refusal == "" {
		f.unchanged(tooOld, "structure", planFile)
	}
	f.unchanged("", "status", planDir)
}

func (f folder) testAbandon() {
	f.Init()
	files, log := story.ReadTree(f.t, f.Path(planDir)), f.log()
	if log.Child("header").Text("status") == "DONE" {
		f.unchanged("PLAN_CLOSED", "abandon", planDir, "--reason", "not needed")
		equal(f.t, "the active plan", f.Must("next").Text("state"), "none")
		return
	}
	f.Must("abandon", planDir, "--reason", "not needed")
	equal(f.t, "the changed files", story.ReadTree(f.t, f.Path(planDir)).Differences(files), "log.json")
	header := f.log().Child("header")
	equal(f.t, "the status", header.Text("status"), "ABANDONED")
	equal(f.t, "the reason", header.Text("abandoned_reason"), "not needed")
	equal(f.t, "the active plan", f.Must("next").Text("state"), "none")
	equal(f.t, "its state", f.Must("next", planDir).Text("state"), "abandoned")
	f.unchanged("", "abandon", planDir, "--reason", "again")
	f.Must("abandon", planDir, "--undo")
	equal(f.t, "the log after --undo", jsondoc.Compact(f.log()), jsondoc.Compact(log))
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// testExtraction requires each task's test commands and no others. They are read and never run.
func (f folder) testExtraction() {
	runners := []string{"cargo test", "npx playwright test", "npm test", "npm run test"}
	packets, _, _ := strings.Cut(f.Read(planFile), "\n## Plan Summary")
	source, err := store.Decode("plan.md", packets, "PLAN_NOT_UTF8")
	story.Check(f.t, err)
	parsed, _ := plan.ParseTasks(source)
	for _, task := range parsed.Tasks {
		commands := task.Commands()
		for _, command := range commands {
			if !startsWithAny(command, runners...) && !startsWithAny(command, "ls -la") {
				f.t.Errorf("%s: took %q", task.ID, command)
			}
		}
		for line := range strings.Lines(task.Body()) {
			code := strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "Command:"), " `")
			if startsWithAny(code, runners...) && !slices.Contains(commands, code) {
				f.t.Errorf("%s: missed %q", task.ID, code)
			}
		}
		if len(task.Files()) == 0 {
			f.t.Errorf("%s: found no file", task.ID)
		}
	}
}
