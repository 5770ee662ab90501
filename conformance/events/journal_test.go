package events

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/core/base/store"
	"pocketto/core/format/journal"
)

func TestPayloadHashesAreThoseOfPockettoPi(t *testing.T) {
	specHash := store.Hash("# Dark mode\n")
	for want, draft := range map[string]journal.Draft{
		"808c495b080f8588510ff38ab08eb80685981588cbb5d87f47443ce398cc00c0": {Type: journal.SpecApproved, Artifacts: []journal.Artifact{
			{Root: "spec", Kind: "spec-doc", Path: "dark-mode.md", SHA256: specHash, Revision: 1},
		}},
		"97366b766f2b0eb936dcd695dc0fd1c7d470a8fc57663f177b07f39487953c77": {Type: journal.PhaseClosed, PhaseKey: "phase-1", Artifacts: []journal.Artifact{
			{Root: "plan", Kind: "phase-evidence", Path: "execution-plan/phase-1.md", SHA256: store.Hash("# Phase 1\n"), Revision: 1},
			{Root: "plan", Kind: "closeout-snapshot", Path: "reviews/closeout-phase-1.md", SHA256: store.Hash("<!-- pocket-closeout:phase-1 -->\nShipped.\n"), Revision: 1},
		}},
		"5a48646b7be4b8919ccae3346ec91d0591a7087b2d8d1d8b42ac31110888c0fc": {Type: journal.SpecApproved, Artifacts: []journal.Artifact{
			{Root: "spec", Kind: "a\r\nb", Path: "R&D/<\u00e9>.md", SHA256: specHash, Revision: 1},
		}},
	} {
		if got := draft.Hash("2026-03-02-dark-mode"); got != want {
			t.Errorf("%+v hashes to %s, want %s", draft, got, want)
		}
	}
}

func transition(reference string) []string {
	return []string{"lifecycle", "transition", spec, "spec-approved", "--artifact", reference}
}

func TestATransitionAndAnApprovalAreTheSameEvent(t *testing.T) {
	p := open(t, story.Written)
	p.want(p.Must(transition("spec:spec-doc:word-tally.md:"+store.Hash(p.Read(story.SpecFile)))...), "event_id", story.ID+":spec-approved:r1", "status", "pending")
	p.equal(p.Read(story.Journal), story.Approved.Open(t).Read(story.Journal))
	p.unchangedBy(func() { p.want(p.Must(approve...), "revision", "1") })
}

func TestBadArtifactsAreRefused(t *testing.T) {
	p := open(t, story.Written)
	hash := ":" + store.Hash("secret")
	p.Write("outside.md", "secret")
	p.check(os.Symlink(p.Path("outside.md"), p.Path(spec+"/link.md")))
	p.check(exec.Command("mkfifo", p.Path(spec+"/pipe.md")).Run())
	for reference, code := range map[string]string{
		"spec:word-tally.md" + hash:                      "USAGE",
		"code:doc:word-tally.md" + hash:                  "LIFECYCLE_BAD_ARTIFACT_ROOT",
		"plan:doc:word-tally.md" + hash:                  "LIFECYCLE_BAD_ARTIFACT_ROOT",
		"spec:doc:../x.md" + hash:                        "LIFECYCLE_BAD_ARTIFACT_PATH",
		`spec:doc:C:\x.md` + hash:                        "LIFECYCLE_BAD_ARTIFACT_PATH",
		"spec:doc:." + hash:                              "LIFECYCLE_BAD_ARTIFACT_PATH",
		"spec:doc:word-tally.md" + strings.ToUpper(hash): "LIFECYCLE_BAD_ARTIFACT_HASH",
		"spec:doc:gone.md" + hash:                        "LIFECYCLE_ARTIFACT_MISSING",
		"spec:doc:pipe.md" + hash:                        "LIFECYCLE_ARTIFACT_MISSING",
		"spec:doc:link.md" + hash:                        "LIFECYCLE_ARTIFACT_ESCAPE",
		"spec:doc:word-tally.md" + hash:                  "LIFECYCLE_ARTIFACT_STALE",
	} {
		p.refused(code, transition(reference)...)
	}
}

func TestAStaleHashIsTracedToLineEnds(t *testing.T) {
	p := open(t, story.Written)
	hash := store.Hash(p.Read(story.SpecFile))
	p.toCRLF(story.SpecFile)
	p.says(p.refused("LIFECYCLE_ARTIFACT_STALE", transition("spec:spec-doc:word-tally.md:"+hash)...), "line ends")
}

func TestTransitionNamesTheCommandThatRaisesEachOtherType(t *testing.T) {
	p := open(t, story.Approved)
	for eventType, want := range map[string][2]string{
		"phase-complete": {"LIFECYCLE_PLAN_DIR_REQUIRED", "log update"},
		"phase-closed":   {"LIFECYCLE_PHASE_KEY_REQUIRED", "log handoff"},
		"plan-closed":    {"LIFECYCLE_PLAN_DIR_REQUIRED", "log close"},
		"shipped":        {"LIFECYCLE_UNKNOWN_TYPE", "spec-approved"},
	} {
		p.says(p.refused(want[0], "lifecycle", "transition", spec, eventType, "--artifact", "plan:doc:a.md:"+store.Hash("")), want[1])
	}
}

func TestAnEditedSpecSupersedesOnlyAnUndeliveredApproval(t *testing.T) {
	p := open(t, story.Approved)
	original := p.Read(story.SpecFile)
	p.adapter(answer(`"status":"terminal"`))
	p.Must(drain...)
	p.Write(story.SpecFile, original+"More.\n")
	p.want(p.Must(approve...), "revision", "2", "superseded.#", "1")
	p.journal("events.0.delivery.status", "superseded", "events.0.delivery.manual_resolution", "false")
	p.adapter(story.Succeed)
	p.Must(drain...)
	p.Write(story.SpecFile, original)
	p.want(p.Must(approve...), "revision", "3", "superseded.#", "0")
	p.journal("events.1.delivery.status", "succeeded")
	p.equal(p.calls(), "[r1 r2]")
}

func TestANewApprovalIsDeliveredInThePlaceOfTheOneItSupersedes(t *testing.T) {
	p := open(t, story.HandedOff)
	for _, text := range []string{"# Second\n", "# Third\n"} {
		p.Write(story.SpecFile, text)
		p.Must(approve...)
	}
	p.adapter(story.Succeed)
	p.Must(drain...)
	p.equal(p.calls(), "[r5 r2 r3]")
}

func TestOtherLineEndsRaiseNoSecondEvent(t *testing.T) {
	p := open(t, story.InReview)
	p.toCRLF(story.SpecFile)
	p.toCRLF(plan + "/execution-plan/phase-1.md")
	p.Must(block...)
	p.want(p.Must(approve...), "revision", "1")
	p.want(p.Must(review...), "event.revision", "2")
}

func TestAPhaseReviewedAgainAfterAnEditMarksOnlyItself(t *testing.T) {
	p := open(t, story.InReview)
	p.Must(block...)
	p.Write(plan+"/execution-plan/phase-1.md", p.Read(plan+"/execution-plan/phase-1.md")+"A note.\n")
	p.want(p.Must(review...), "event.revision", "3")
	p.journal("plan.state.phase_status", `{"phase-1":"COMPLETE"}`)
}

func TestAJournalStartedLateKeysPhasesByOrderAndWarnsOfTheDisorder(t *testing.T) {
	p := open(t, story.HandedOff)
	// As if the spec had never had a journal.
	p.Git("rm", "--quiet", story.Journal)
	p.Git("commit", "--quiet", "--amend", "--no-edit")
	p.remove(".git/pocketto")
	p.Must(approve...)
	story.WorkPhase2(p.Project)
	p.Must("log", "update", plan, "phase-2.md", "REVIEW")
	p.journal("plan.state.phase_status", `{"phase-2":"COMPLETE"}`)
	p.says(p.Must("close", plan).Get("warnings"), "phase-1 raised no phase-complete")
	p.journal("plan.state.status", "DONE")
}

func TestAnEventBeforeAnyApprovalIsAcceptedWithAWarning(t *testing.T) {
	p := open(t, story.PlainStarted)
	p.remove(story.Journal)
	p.refused("RECORD_VANISHED", "lifecycle", "migrate", spec, "--from", "v3")
	p.remove(".git/pocketto")
	p.Must("lifecycle", "migrate", spec, "--from", "v3")
	story.WorkPhase1(p.Project)
	data := p.Must(review...)
	p.want(data, "event.revision", "1")
	p.says(data.Get("warnings"), "never approved")
}

func TestAnEventThatCannotBeRaisedSaysWhy(t *testing.T) {
	for why, change := range map[string]func(project){
		"has no journal":         func(p project) { p.remove(story.Journal) },
		"is not in this project": func(p project) { p.remove(story.SpecFile) },
		"is that of other-name": func(p project) {
			p.Write("docs/pocket/spec/other-name/a.md", "# A\n")
			p.Must("approve", "docs/pocket/spec/other-name/a.md")
			p.replace(plan+"/execution-plan/index.md", story.SpecFile, "docs/pocket/spec/other-name/a.md")
		},
	} {
		t.Run(why, func(t *testing.T) {
			p := open(t, story.PlainWorked)
			change(p)
			p.unbind()
			data := p.Must(review...)
			p.want(data, "event", "null", "newStatus", "REVIEW", "dispatch.reason", "no-transition")
			p.says(data.Get("warnings"), "LIFECYCLE_DOCUMENT_MISSING", why)
		})
	}
}

func TestABacktickedSpecPathStillRaisesEvents(t *testing.T) {
	p := open(t, story.PlainWorked)
	p.replace(plan+"/execution-plan/index.md", story.SpecFile, "`"+story.SpecFile+"`")
	p.want(p.Must(review...), "event.type", "phase-complete", "dispatch.reason", "no-adapter-registration", "next_actions.#", "0")
	p.journal("schema", "1", "plan.plan_dir", plan, "plan.spec_dir", spec, "plan.branch", "main")
}

func TestARegisteredAdapterIsReportedFromAnyDirectory(t *testing.T) {
	p := open(t, story.Worked)
	story.Register(p.Project, story.Succeed)
	p.want(p.In("..").Must("log", "update", p.Path(plan), "phase-1.md", "REVIEW"), "dispatch.reason", "adapter-registered", "next_actions.0.required", "true")
	p.journal("schema", "2", "plan.plan_dir", plan, "plan.phases.phase-1.base_branch", "main")
	p.equal(p.calls(), "[]")
}

func TestTheEventIsCommittedBeforeTheLog(t *testing.T) {
	for name, c := range map[string]struct {
		stage    *story.Stage
		args     []string
		revision string
	}{"review": {story.Worked, review, "2"}, "close": {story.LastHandedOff, []string{"log", "close", plan}, "6"}} {
		t.Run(name, func(t *testing.T) {
			p := open(t, c.stage)
			p.unchangedBy(func() {
				p.fails("LIFECYCLE_PERSISTENCE", p.through(failing("replace", "/lifecycle.json", "no-space"), c.args...))
			})
			result := p.through(failing("replace", "/log.json", "no-space"), c.args...)
			p.want(result.Error, "code", "PROJECTION_REPAIR_REQUIRED", "details.lifecycle_committed", "true", "details.revision", c.revision)
			p.want(p.Must(c.args...), "event.revision", c.revision)
			p.journal("events.#", c.revision)
		})
	}
}

func TestADamagedJournalStopsEveryCommandThatUsesIt(t *testing.T) {
	for name, c := range map[string]struct{ old, replacement, code string }{
		"a later schema":     {`"schema": 1`, `"schema": 3`, "LIFECYCLE_SCHEMA_UNSUPPORTED"},
		"an edited artifact": {`"word-tally.md"`, `"other.md"`, "LIFECYCLE_CORRUPT"},
		"a wrong revision":   {`"revision": 1`, `"revision": 4`, "LIFECYCLE_CORRUPT"},
		"an unknown status":  {`"pending"`, `"sent"`, "LIFECYCLE_CORRUPT"},
		"an unknown state":   {`"IN_PROGRESS"`, `"done"`, "LIFECYCLE_CORRUPT"},
		"a list for a map":   {`"phase_status": {}`, `"phase_status": ["phase-1"]`, "LIFECYCLE_CORRUPT"},
		"conflict markers":   {`  "events"`, "<<<<<<< HEAD\n  \"events\"", "LIFECYCLE_CORRUPT"},
		"null":               {"", "null", "LIFECYCLE_CORRUPT"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, story.PlainWorked)
			p.adapter(story.Succeed)
			if c.old == "" {
				p.Write(story.Journal, "")
			}
			p.replace(story.Journal, c.old, c.replacement)
			for _, args := range [][]string{approve, review, drain, repair, {"lifecycle", "status", spec}, {"lifecycle", "skip", spec, "r1"}} {
				p.says(p.refused(c.code, args...), "lifecycle.json:")
			}
			p.equal(p.calls(), "[]")
		})
	}
}

func TestOnlyALaterSchemaCallsForAnUpdate(t *testing.T) {
	p := open(t, story.Approved)
	p.replace(story.Journal, `"schema": 1`, `"schema": 3`)
	p.says(p.refused("LIFECYCLE_SCHEMA_UNSUPPORTED", drain...), "update Pocketto")
	p.replace(story.Journal, `"schema": 3`, `"schema": "1"`)
	p.says(p.refused("LIFECYCLE_SCHEMA_UNSUPPORTED", drain...), "recover the last good version")
}

func TestARewriteKeepsUnknownKeysOfAJournalSavedOnWindows(t *testing.T) {
	p := open(t, story.PlainWorked)
	p.replace(story.Journal, "{\n", "\uFEFF{\n  \"theirs\": 12345678901234567890,\n")
	p.toCRLF(story.Journal)
	p.Must(review...)
	p.says(p.Read(story.Journal), "{\n  \"theirs\": 12345678901234567890,\n  \"schema\": 1,")
}

func TestAClosedPlanTakesNoNewEventAndKeepsItsDate(t *testing.T) {
	p := open(t, story.Closed.Then(func(p *native.Project) { p.Write(story.SpecFile, "# Later\n") }))
	p.replace(story.Log, `"date_completed": "`+at(p.file(story.Log), "header.date_completed"), `"date_completed": "2020-01-01`)
	p.unchangedBy(func() { p.want(p.Must("log", "close", plan), "dateCompleted", "2020-01-01", "event.revision", "6") })
	p.refused("LIFECYCLE_BAD_STATE", approve...)
}

func TestApprovingAPlanChangesOnlyItsStatusLine(t *testing.T) {
	p := open(t, story.Written)
	p.Write(story.PlanFile, "\uFEFF"+p.Read(story.PlanFile))
	p.toCRLF(story.PlanFile)
	approved := p.Read(story.PlanFile)
	p.replace(story.PlanFile, "**Status:** approved", "**Status:** draft")
	p.Must("structure", story.PlanFile)
	p.want(p.Must("approve", story.PlanFile), "kind", "plan")
	p.equal(p.Read(story.PlanFile), approved)
	p.want(p.Must("structure", story.PlanFile, "--dry-run"), "sourceChanged", "false")
}
