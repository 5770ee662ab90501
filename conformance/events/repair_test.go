package events

import (
	"strings"
	"testing"

	"pocketto/conformance/story"
)

// loseLogWrite runs a command whose event is committed, but whose log is not.
func (p project) loseLogWrite(args ...string) {
	p.t.Helper()
	p.fails("PROJECTION_REPAIR_REQUIRED", p.through(failing("replace", "/log.json", "io"), args...))
}

func TestRepairAppliesAMissedReviewFromAnyDirectoryAndSaysSo(t *testing.T) {
	p := open(t, story.Worked)
	p.loseLogWrite(review...)
	p.fails("LIFECYCLE_REPAIR_FAILED", p.through(failing("replace", "/log.json", "io"), repair...))
	p.want(p.In(spec).Must("lifecycle", "repair", "."), "changes.0", "phase-1: WAITING → REVIEW", "journal_length", "2")
	p.equal(p.Read(story.Log), story.InReview.Open(t).Read(story.Log))
}

func TestRepairLeavesAPhaseThatLeftReview(t *testing.T) {
	p := open(t, story.InReview)
	for _, status := range []string{"BLOCKED", "WAITING"} {
		p.Must("log", "update", plan, "phase-1.md", status)
		p.unchangedBy(func() { p.want(p.Must(repair...), "changes.#", "0") })
	}
}

func TestRepairDoesNotTakeRedoneWorkPastItsGate(t *testing.T) {
	p := open(t, story.InReview)
	p.Must("structure", story.PlanFile, "--reset")
	for _, task := range []string{"T1", "T2", "T3"} {
		p.Commit("lib/"+task+".sh", "stale\n")
		story.Finish(p.Project, "phase-1", task)
	}
	p.unchangedBy(func() { p.says(p.Must(repair...).Get("warnings"), "log-behind-journal") })
}

func TestRepairDoesNotReopenAPlanThatClosedWithoutItsEvent(t *testing.T) {
	p := open(t, story.LastHandedOff)
	journal := p.Read(story.Journal)
	p.Must("log", "close", plan)
	p.Write(story.Journal, journal)
	p.unchangedBy(func() { p.Must(repair...) })
}

func TestRepairRestoresTheNextPhasesBranch(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.loseLogWrite(handoff...)
	p.Must(repair...)
	p.want(p.file(story.Log), "phases.1.branch", story.Branch2, "phases.1.base_branch", story.Branch1)
}

func TestRepairClosesTheLogAndKeepsADateThatIsThere(t *testing.T) {
	p := open(t, story.LastHandedOff)
	p.loseLogWrite("log", "close", plan)
	p.replace(story.Log, `"date_completed": null`, `"date_completed": "2026-03-01"`)
	p.Must(repair...)
	p.want(p.file(story.Log), "header.status", "DONE", "header.date_completed", "2026-03-01")
}

func TestRepairRunsBeforeTheFirstReviewButCannotInventALog(t *testing.T) {
	p := open(t, story.Started)
	p.want(p.Must(repair...), "changes.#", "0")
	p.Write(story.Log, "{")
	p.refused("LIFECYCLE_REPAIR_STATE_UNRECOVERABLE", repair...)
}

func TestMigrateFindsTheLogInTheStandardLayoutAndSaysHowToMakeItUsable(t *testing.T) {
	p := open(t, story.PlainStarted)
	migrate := []string{"lifecycle", "migrate", spec, "--from", "v3"}
	p.refused("LIFECYCLE_ALREADY_EXISTS", migrate...)
	p.remove(story.Journal)
	p.remove(".git/pocketto")
	p.replace(story.Log, `"pipeline": 5`, `"pipeline": 3`)
	p.refused("LIFECYCLE_MIGRATION_SOURCE_UNSUPPORTED", migrate[:3]...)
	data := p.Must(migrate...)
	p.want(data, "created", "true", "usable", "false")
	_, command, _ := strings.Cut(at(data, "warnings.0.fix"), "pocketto ")
	p.Must(strings.Fields(command)...)
	p.unchangedBy(func() { p.want(p.Must(migrate...), "idempotent", "true", "usable", "true") })
	story.Finish(p.Project, "phase-1", "T1")
	p.remove(story.Journal)
	p.refused("PIN_V3_REQUIRED", migrate...)
}
