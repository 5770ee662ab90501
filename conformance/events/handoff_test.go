package events

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/story"
)

const snapshot = plan + "/reviews/closeout-phase-1.md"

func (p project) hook(name, script string) { p.program(".git/hooks/"+name, script) }

func (p project) on(branch string) {
	p.t.Helper()
	p.equal(p.Git("branch", "--show-current"), branch)
}

func TestAStackDoesNotStartWhereItWouldGoWrong(t *testing.T) {
	for code, change := range map[string]func(project){
		"PHASE_BRANCHES_DETACHED":          func(p project) { p.Git("switch", "--quiet", "--detach") },
		"DIRTY_OUTSIDE_PLAN":               func(p project) { p.Write("notes.txt", "") },
		"PHASE_BRANCHES_BRANCH_EXISTS":     func(p project) { p.Git("branch", story.Branch1) },
		"PHASE_BRANCHES_ROOT_BASE_UNKNOWN": func(p project) { p.Git("switch", "--quiet", "-c", story.Branch1) },
		"GIT_BRANCH_CREATE_FAILED":         func(p project) { p.Git("branch", "pocket/"+story.ID) },
		"GIT_ERROR":                        func(p project) { p.Write(".git/index", "damaged") },
	} {
		t.Run(code, func(t *testing.T) {
			p := open(t, story.Structured)
			change(p)
			p.refused(code, stack...)
		})
	}
}

func TestEverythingIsCheckedBeforeTheFirstStepOfAHandoff(t *testing.T) {
	for _, c := range []struct {
		name, code string
		change     func(project)
	}{
		{"a git that fails", "GIT_ERROR", func(p project) { p.Write(".git/index", "damaged") }},
		{"no section", "HANDOFF_CLOSEOUT_MISSING", func(p project) { p.remove(story.Closeout) }},
		{"two sections", "HANDOFF_CLOSEOUT_MISSING", func(p project) { p.Write(story.Closeout, strings.Repeat(p.Read(story.Closeout), 2)) }},
		{"another branch", "PHASE_BRANCH_MISMATCH", func(p project) { p.Git("switch", "--quiet", "-c", "other") }},
		{"a detached HEAD", "PHASE_BRANCH_MISMATCH", func(p project) { p.Git("switch", "--quiet", "--detach") }},
		{"a task's worktree", "HANDOFF_WORKTREES_ACTIVE", func(p project) { p.Git("worktree", "add", "--quiet", "-b", "task/T9", "../task") }},
		{"foreign changes", "DIRTY_OUTSIDE_PLAN", func(p project) { p.Write("README.md", "") }},
		{"a staged registration", "STAGED_OUTSIDE_PLAN", func(p project) {
			story.Register(p.Project, story.Succeed)
			p.Git("add", story.Registration)
		}},
		{"no identity", "HANDOFF_GIT_IDENTITY", func(p project) { story.SetEnv(p.Project, "GIT_COMMITTER_NAME", "") }},
		{"a next branch elsewhere", "HANDOFF_BRANCH_CONFLICT", func(p project) { p.Git("branch", story.Branch2, "main") }},
		{"a next branch without the records", "HANDOFF_BRANCH_CONFLICT", func(p project) { p.Git("branch", story.Branch2) }},
		{"a branch in the next one's way", "HANDOFF_BRANCH_CONFLICT", func(p project) { p.Git("branch", story.Branch2+"/try") }},
		{"a merge under way", "GIT_OPERATION_IN_PROGRESS", func(p project) {
			p.Git("merge", "--no-commit", "--no-ff", p.Git("commit-tree", "-p", "HEAD", "-m", "Side", "HEAD^{tree}"))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := open(t, story.PhaseDone)
			c.change(p)
			p.refused(c.code, handoff...)
		})
	}
}

func TestAHandoffNeedsTheTasksCommitsOnItsBranch(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.Git("reset", "--quiet", "--hard", "HEAD~1")
	p.unchangedBy(func() { p.says(p.Run(handoff...).Error, "T3") })
}

func TestAStatusOfMoreThanAMebibyteIsNotACleanTree(t *testing.T) {
	p := open(t, story.PhaseDone)
	for i := range 600 {
		p.Write(strings.Repeat(strings.Repeat("d", 200)+"/", 9)+fmt.Sprint(i), "")
	}
	p.equal(p.Run(handoff...).Code, "DIRTY_OUTSIDE_PLAN")
}

func TestAnEventIsHeldUntilItsHandoffIsCommitted(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.adapter(story.Succeed)
	p.hook("pre-commit", "echo lint failed; exit 1")
	p.says(p.fails("HANDOFF_COMMIT_FAILED", p.Run(handoff...)), "lint failed")
	p.want(p.Must(drain...), "deliveries.2.reason", "handoff-unfinished")
	p.through(failing("stat", ".phase-1", "io"), drain...)
	p.equal(p.calls(), "[r1 r2]")
	p.remove(".git/hooks")
	p.want(p.Must(handoff...), "steps", `{"snapshot":"verified","event":"replayed","commit":"committed","branch":"created"}`)
	p.Must(drain...)
	p.equal(p.calls(), "[r1 r2 r3]")
}

func TestOnlyRecordsAreCommittedAndTheRestIsShown(t *testing.T) {
	p := open(t, story.PhaseDone)
	strays := []string{plan + "/.env", plan + "/dump.sql", plan + "/private-notes.md", spec + "/interview.md", spec + "/main.go"}
	for _, name := range slices.Concat(strays, []string{claimFile, plan + "/reviews/.T1.tmp-1"}) {
		p.Write(name, "private")
	}
	p.says(p.Must(handoff...).Get("warnings"), strays...)
	committed := p.Git("show", "--format=")
	p.says(committed, story.Log, story.Journal, story.Closeout, snapshot, "reviews/T3-review.json", "execution-plan/phase-2.md")
	p.equal(strings.Contains(committed, "private"), false)
}

func TestASpecAmongCodeMakesNoneOfThatCodeARecord(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.Commit("src/idea.md", "# Idea\n")
	p.replace(plan+"/execution-plan/index.md", story.SpecFile, "src/idea.md")
	p.unbind()
	p.Write("src/main.go", "")
	p.says(p.refused("DIRTY_OUTSIDE_PLAN", handoff...), "src/main.go")
	p.remove("src/main.go")
	p.Git("add", story.Journal, spec+"/meanings.json")
	p.Git("commit", "--quiet", "-m", "Keep the journal")
	p.says(p.Must(handoff...).Get("warnings"), "not this plan's own")
}

func TestRecordsChangedAfterTheHandoffCommitAreCommittedToo(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.Git("commit", "--quiet", "--allow-empty", "-m", "By hand", "-m", "Pocket-Handoff: "+story.ID+"/phase-1")
	p.want(p.Must(handoff...), "steps.commit", "committed")
	p.equal(p.Git("status", "--porcelain"), "")
}

func TestAFinishedHandoffCanBeRepeatedFromEitherBranch(t *testing.T) {
	p := open(t, story.HandedOff)
	repeat := func() { p.want(p.Must(handoff...), "steps.commit", "already", "event.revision", "3") }
	p.unchangedBy(repeat)
	p.Commit("lib/table.sh", "cat\n")
	p.unchangedBy(repeat)
	p.Git("switch", "--quiet", story.Branch1)
	p.unchangedBy(repeat)
}

func TestAnUnrelatedWorktreeIsOnlyAWarning(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.Git("worktree", "add", "--quiet", "-b", "hotfix", "../hotfix", "main")
	p.want(p.Must(handoff...), "warnings.0.code", "HANDOFF_FOREIGN_WORKTREE", "warnings.0.branch", "hotfix")
}

func TestAHandoffWithoutAJournalWarns(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.remove(story.Journal)
	p.want(p.Must(handoff...), "steps.event", "skipped", "warnings.0.code", "LIFECYCLE_DOCUMENT_MISSING")
	p.equal(p.exists(story.Journal), false)
}

func TestAStackedPlanDoesNotCloseBeforeItsLastHandoff(t *testing.T) {
	p := open(t, story.LastDone)
	p.unchangedBy(func() { p.says(p.Run("log", "close", plan).Error, "log handoff") })
}

func TestASnapshotIsReplacedUntilAnEventVouchesForIt(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.fails("LIFECYCLE_PERSISTENCE", p.through(failing("replace", "/lifecycle.json", "io"), handoff...))
	p.replace(story.Closeout, "Shipped.", "Corrected.")
	p.hook("pre-commit", "exit 1")
	p.fails("HANDOFF_COMMIT_FAILED", p.Run(handoff...))
	p.says(p.Read(snapshot), "Corrected.")
	p.replace(story.Closeout, "Corrected.", "Changed again.")
	p.refused("HANDOFF_SNAPSHOT_CONFLICT", handoff...)
}

func TestALostSnapshotIsNotRewrittenWithOtherText(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.loseLogWrite(handoff...)
	p.remove(snapshot)
	p.replace(story.Closeout, "Shipped.", "Changed.")
	p.refused("HANDOFF_SNAPSHOT_CONFLICT", handoff...)
	p.replace(story.Closeout, "Changed.", "Shipped.")
	p.want(p.Must(handoff...), "steps.snapshot", "written")
}

func TestRetiredFilesAreCommittedAndTheUsersOwnChangesAreNot(t *testing.T) {
	p := open(t, story.PhaseDone)
	retired, mine := plan+"/execution-plan/tasks/T9-[a].md", plan+"/notes.md"
	p.Commit(retired, "a dropped task")
	p.Commit(mine, "notes")
	p.Git("rm", "--quiet", "--", ":(literal)"+retired)
	p.Write(mine, "edited")
	p.Must(handoff...)
	p.equal(p.Git("status", "--porcelain"), "M "+mine)
}

func TestARecordThatStagingShowsUnchangedNeedsNoCommit(t *testing.T) {
	p := open(t, story.LastHandedOff)
	p.Git("config", "core.autocrlf", "true")
	p.toCRLF(story.Closeout)
	p.want(p.Must("log", "handoff", plan, "phase-2.md"), "steps.commit", "already")
}

func TestACommitThatTimesOutIsJudgedByHEAD(t *testing.T) {
	p := open(t, story.PhaseDone)
	story.SetEnv(p.Project, "POCKETTO_HANDOFF_COMMIT_TIMEOUT_MS", "200")
	p.hook("pre-commit", "sleep 600")
	p.says(p.fails("HANDOFF_COMMIT_TIMEOUT", p.Run(handoff...)), "git commit")
	p.on(story.Branch1)
	p.remove(".git/hooks")
	result := p.through(func(call []string) []string {
		if i := slices.Index(call, "commit"); call[0] == "run" && i > 0 {
			p.Git("add", "--", plan, spec, ":(glob)docs/pocket/*", ":(exclude,glob)**/*.guard")
			p.Git(call[i:]...)
			return []string{"", "timeout", "0", "", ""}
		}
		return nil
	}, handoff...)
	p.want(result.Data, "steps.commit", "committed", "commit.sha", p.Git("rev-parse", "HEAD"))
	p.on(story.Branch2)
}

func TestAHookThatLeavesChangesStopsTheSwitch(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.hook("post-commit", "echo more >>README.md")
	p.says(p.fails("HANDOFF_DIRTY_AFTER_COMMIT", p.Run(handoff...)), "README.md")
	p.on(story.Branch1)
}

func TestHowTheFilesWereSavedIsNoConflict(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.loseLogWrite(handoff...)
	p.Write(story.Closeout, "\uFEFF"+strings.ReplaceAll(p.Read(story.Closeout), "\n", "  \n"))
	for _, name := range []string{story.Closeout, snapshot, plan + "/execution-plan/phase-1.md"} {
		p.toCRLF(name)
	}
	p.want(p.Must(handoff...), "steps.snapshot", "verified", "steps.event", "replayed")
}

func TestASectionIsCutWhereItsAuthorMeant(t *testing.T) {
	const one, two = "<!-- pocket-closeout:phase-1 -->\n", "<!-- pocket-closeout:phase-2 -->\n"
	const quoted = "```\n" + one + two + "```\nAfter.\n"
	for name, c := range map[string]struct{ closeout, section string }{
		"headings above markers":  {"## One\n" + one + "Done.\n\n## Two\n" + two, "Done.\n"},
		"a rule before a heading": {"## One\n" + one + "Done.\n\n---\n\n## Two\n" + two, "Done.\n"},
		"headings below markers":  {one + "## One\n### Nothing left\n\n" + two + "## Two\n", "## One\n### Nothing left\n"},
		"an end marker":           {one + "### Last\n<!-- pocket-closeout:end-phase-1 -->\nLoose.\n" + two, "### Last\n"},
		"markers in a fence":      {one + quoted, quoted},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, story.PhaseDone)
			p.Write(story.Closeout, c.closeout)
			p.Must(handoff...)
			p.equal(p.Read(snapshot), one+c.section)
		})
	}
}

func TestIgnoredRecordsAreNamedWithCommandsThatWork(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.moveInto("my app")
	p.Git("add", "--", "docs", "my app/"+story.PlanFile, "my app/"+story.SpecFile)
	p.Git("commit", "--quiet", "-m", "Move")
	p.Commit(".gitignore", "log.json\n")
	data := p.In("my app/docs").Must("log", "handoff", "pocket/plans/"+story.ID, "phase-1.md")
	p.want(data, "warnings.0.code", "POCKET_ARTIFACTS_IGNORED", "warnings.0.paths.0", p.Path("my app/"+story.Log), "commit.skipped.#", "1")
	command, _, _ := strings.Cut(at(data, "warnings.0.fix"), "\n")
	p.equal(p.shell("my app/docs", command+" && git diff --cached --name-only"), "my app/"+story.Log+"\n")
}

const researchReport = "docs/pocket/research/2026-03-02-idea/research-report.md"

func TestAResearchReportStopsNoStack(t *testing.T) {
	p := open(t, story.Structured)
	p.Write(researchReport, "# Idea\n")
	p.Must(stack...)
	p.on(story.Branch1)
}

func TestAResearchReportStopsNoHandoff(t *testing.T) {
	p := open(t, story.PhaseDone)
	p.Write(researchReport, "# Idea\n")
	p.Must(handoff...)
	p.says(p.Git("status", "--porcelain"), "?? docs/pocket/research/")
}
