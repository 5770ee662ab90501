package plans

import (
	"os"
	"strings"
	"testing"
)

func TestInitListsEachPhaseInExecutionOrder(t *testing.T) {
	f := started(t, "[depends: T7]", "[depends: T1]", "[depends: T2]", "[prereq]", "[depends: T4]", "[depends: T4]", "[depends: T5] [depends: T6]")
	tasks := f.log().Children("phases")[1].Children("tasks")
	equal(t, column(tasks, "id"), "T7 T1 T2 T3")
	equal(t, tasks[0].Text("depends"), "T5, T6")
}

func TestInitRefusesAStaleLayoutAndASourceWithoutTasks(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Must("structure", planFile)
	f.Write(planFile, planOf(chain(3)...))
	f.unchanged("LAYOUT_OUT_OF_DATE", "log", "init", dir)

	f.Write("other/notes.md", "# Notes\n")
	f.unchanged("NO_TASKS", "log", "init", "other")
	f.Write("other/more.md", "# More\n")
	f.unchanged("AMBIGUOUS_SOURCE_PLAN", "log", "init", "other")
}

func TestInitReadsOldPhaseFilesAndFillsInPhasesWithoutTasks(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Write(dir+"/execution-plan-phase-2.md", "### Task 1: First [prereq]\n")
	f.Write(dir+"/execution-plan-phase-10.md", "### Task 2: Second [depends: T1]\n")
	equal(t, column(f.Must("log", "init", dir).Children("phases"), "file"), "execution-plan-phase-2.md execution-plan-phase-10.md")

	f.edit(logFile, `"tasks"`, `"earlier"`)
	equal(t, f.Must("log", "init", dir).Bool("migrated"), true)
	f.task("T1")
	equal(t, f.unchanged("", "log", "init", dir).Data.Get("migrated"), false)
}

func TestThePlanDirectoryIsStoredFromTheProjectRootHoweverItIsTyped(t *testing.T) {
	f := started(t, "[prereq]")
	for typed, from := range map[string]string{f.Path(dir): ".", "./" + dir + "/": ".", indexFile: ".", ".": dir, "..": layoutDir} {
		f.remove(logFile)
		equal(t, os.RemoveAll(f.Path(".git/pocketto")), nil)
		f.In(from).Must("log", "init", typed)
		equal(t, f.log().Child("header").Text("plan_dir"), dir)
	}
}

func TestAPhaseOfAnotherPlanIsNotThisPlansPhase(t *testing.T) {
	f := started(t, chain(7)...)
	f.Write("docs/pocket/plans/other/execution-plan/phase-1.md", "")
	for _, name := range []string{"../other/execution-plan/phase-1.md", "docs/pocket/plans/other/execution-plan/phase-1.md", "/phase-1.md", "1", "index.md"} {
		f.unchanged("PHASE_NOT_FOUND", update(name, "WAITING")...)
	}
	for _, name := range []string{"phase-1.md", "execution-plan/phase-1.md", layoutDir + "phase-1.md", f.Path(layoutDir + "phase-1.md"), "execution-plan-phase-1.md"} {
		equal(t, f.Must(update(name, "WAITING")...).Text("phaseFile"), "execution-plan/phase-1.md")
	}
}

func TestADamagedOrForeignLogIsRefusedByEveryCommand(t *testing.T) {
	f := started(t, chain(2)...)
	log := f.Read(logFile)
	const damaged = "LOG_JSON_UNPARSEABLE"
	for _, c := range []struct{ text, code, says string }{
		{"", damaged, "git checkout"},
		{log[:len(log)/2], damaged, "git checkout"},
		{swap(t, log, `  "phases"`, "<<<<<<< HEAD\n=======\n>>>>>>> other\n  \"phases\""), damaged, "conflict markers"},
		{"[]", damaged, "one JSON object"},
		{"{}", damaged, "header"},
		{log + log, damaged, "not valid JSON"},
		{swap(t, log, `"order": 1`, `"order": 1, "order": 2`), damaged, "appears twice"},
		{swap(t, log, `"order": 1`, `"order": 1, "x": `+strings.Repeat("[", 64)+strings.Repeat("]", 64)), damaged, "64 levels"},
		{swap(t, log, `"phases"`, `"stages"`), damaged, "phases"},
		{swap(t, log, `"WAITING"`, `"FINISHED"`), damaged, "status"},
		{swap(t, log, `"id": "T2"`, `"id": 2`), damaged, "id"},
		{swap(t, log, `"execution-plan/index.md"`, `"../../index.md"`), damaged, "inside the plan"},
		{swap(t, log, `"pipeline": 5`, `"pipeline": 6`), "PIPELINE_TOO_NEW", "update Pocketto"},
		{swap(t, log, `"pipeline": 5`, `"pipeline": 4`), "PIPELINE_TOO_OLD", "3.1.3"},
		{swap(t, log, `"pipeline": 5`, `"pipeline": "5"`), "PIPELINE_TOO_OLD", "the string"},
		{swap(t, log, `"pipeline"`, `"other"`), "PIPELINE_TOO_OLD", "2.4.4"},
	} {
		f.Write(logFile, c.text)
		for _, args := range [][]string{{"structure", planFile}, {"log", "init", dir}, update("index.md", "BLOCKED"), {"log", "close", dir}} {
			contains(t, f.unchanged(c.code, args...).Error.Text("message"), "log.json:", c.says)
		}
	}
}

func TestAFindingInALogPointsAtTheValue(t *testing.T) {
	f := started(t, chain(2)...)
	f.edit(logFile, `"id": "T2"`, `"id": "two"`)
	finding := findings(f.Run("log", "close", dir))[0]
	equal(t, finding.Int("line"), lineOf(f.Read(logFile), `"two"`))
	equal(t, finding.Text("source")[finding.Int("column")-1:], `"two",`)
}

func TestALogAsOthersWroteItIsReadAndKeepsWhatWeDoNotKnow(t *testing.T) {
	f := started(t, "[depends: T2]", "[prereq]", "[depends: T1]")
	baseline, commit := f.Git("rev-parse", "--short", "HEAD"), f.Commit("src/T2", "work\n")
	f.Write(logFile, "\uFEFF"+strings.ReplaceAll(`{"note": "<é> & 登录", "header": {"status": "IN_PROGRESS", "baseline_sha": "`+baseline+`", "pipeline": 5, "cost": 1.50},
	"phases": [{"order": 1, "file": "execution-plan/index.md", "status": "WAITING", "tasks": [
	{"id": "T3", "status": "WAITING"},
	{"id": "T1", "status": "WAITING", "depends": ["T2"], "owner": null},
	{"id": "T2", "status": "DONE", "done_sha": "`+commit[:7]+`"}]}]}`, "\n", "\r\n"))

	done := func(id, commit string) []string {
		f.approve(id, commit)
		return update("index.md", "DONE", "--task", id, "--sha", commit)
	}
	f.Must(done("T2", commit)...) // which binds the plan's text
	f.unchanged("", done("T2", commit)...)
	f.unchanged("DUPLICATE_DONE_SHA", done("T1", commit)...)
	next := f.Commit("src/T1", "work\n")
	f.unchanged("DEPENDENCY_NOT_DONE", done("T3", next)...)
	f.Must(done("T1", next)...)
	contains(t, f.Read(logFile), "{\n  \"note\": \"<é> & 登录\",\n", `"cost": 1.50`, "\"owner\": null,\n          \"done_sha\": \""+next)
}
