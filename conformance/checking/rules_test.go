package checking

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/story"
	"pocketto/core/command/check"
)

var (
	ruleRow = regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| (error|warning) \\| .*? \\| (delete `?(\\w+)`?|(\\w+): `(.*)` → `(.*)`) \\|$")
	files   = map[string]string{
		"docs": "docs", "plan": planFile, "spec": specFile, "log": logFile, "journal": specDir + "/lifecycle.json",
		"task": planDir + "/execution-plan/tasks/T5-print-a-table.md", "verdict": planDir + "/reviews/T4-review.json",
		"pass": planDir + "/reviews/phase-pass-phase-1.json", "evidence": planDir + "/reviews/T4-evidence.json",
	}
)

func TestEachExampleOfTheManualRaisesItsRule(t *testing.T) {
	page, err := os.ReadFile("../../docs/check.md")
	must(t, err)
	fixture, commits := running(t, "T4")
	fixture.Write(files["evidence"], `{"task_id": "T4", "runs": [{"sha": "`+commits["T4"]+`", "status": "passed"}]}`)
	expect(t, found(t, fixture))
	pairs := []string{`\n`, "\n", `\xe9`, "\xe9", `\|`, "|"}
	for name, commit := range commits {
		pairs = append(pairs, "<"+name+">", commit)
	}
	literal := strings.NewReplacer(pairs...)
	var documented, catalogue []string
	for _, row := range ruleRow.FindAllStringSubmatch(string(page), -1) {
		rule, severity := row[1], row[2]
		documented = append(documented, rule)
		t.Run(rule, func(t *testing.T) {
			p := copyOf(t, fixture.Dir)
			if row[4] != "" {
				must(t, os.RemoveAll(p.Path(files[row[4]])))
			} else {
				replace(t, p, files[row[5]], literal.Replace(row[6]), literal.Replace(row[7]))
			}
			if got := found(t, p); !slices.Contains(got, severity+" "+rule) {
				t.Errorf("found %q", got)
			}
			if got := found(t, p, "--disable", rule); slices.Contains(got, severity+" "+rule) {
				t.Error("the rule could not be turned off")
			}
		})
	}
	for _, rule := range check.Rules {
		catalogue = append(catalogue, rule.ID)
	}
	expect(t, documented, catalogue...)
}

func TestHonestWorkRaisesNoErrorAtAnyStage(t *testing.T) {
	expect(t, found(t, example(t)))
	p, _ := running(t, "T5")
	p.Commit("T4.txt", "fixed")
	p.Must("log", "update", planDir, "phase-2.md", "--correction", "HEAD")
	expect(t, found(t, p), "warning verdict-stale")
	p.Must("review", "record", planDir, "T4", "--finding", "Important: still wrong")
	expect(t, found(t, p), "warning verdict")
	story.Tested(p, planDir, "T4", "HEAD")
	p.Pass(planDir, "T4")
	p.Must("review", "record", planDir, "T6", "--by-user", "nothing to do")
	p.Must("log", "update", planDir, "phase-2.md", "DONE", "--task", "T6", "--sha", "HEAD")
	expect(t, found(t, p), "warning user-pass")
	closed, _ := running(t, "")
	expect(t, found(t, closed))
}

func TestACommitThatIsGoneCannotBeVerified(t *testing.T) {
	p, commits := running(t, "T5")
	p.Commit("T4.txt", "fixed")
	p.Must("log", "update", planDir, "phase-2.md", "--correction", "HEAD")
	p.Pass(planDir, "T4")
	p.Git("add", "--all")
	p.Git("commit", "-qm", "Records")
	p.Git("clone", "-q", "--depth", "1", "file://"+p.Dir, "../shallow")
	expect(t, found(t, p.In("../shallow")), "warning cannot-verify")
	p.Git("reset", "-q", "--soft", commits["baseline"])
	p.Git("commit", "-qm", "Squash")
	p.Git("clone", "-q", "file://"+p.Dir, "../squashed")
	expect(t, found(t, p.In("../squashed")), "warning cannot-verify")
}

func TestAnUnreviewedCorrectionInAClosedPhaseIsAnError(t *testing.T) {
	p, _ := running(t, "T4")
	fix := p.Commit("T1.txt", "changed after the audit")
	replace(t, p, logFile, `"status": "DONE",`, `"status": "DONE", "corrections": [{"sha": "`+fix+`", "files": ["T1.txt"]}],`)
	expect(t, found(t, p), "error evidence", "error verdict-stale")
}

func TestAFinishedOrAbandonedPlanRaisesNoErrorOfForm(t *testing.T) {
	closed, _ := running(t, "")
	replace(t, closed, planFile, "## QUALITY BAR", "TBD")
	expect(t, found(t, closed), "warning packet-field")
	open, _ := running(t, "T1")
	replace(t, open, planFile, "## QUALITY BAR", "TBD")
	replace(t, open, logFile, `"WAITING"`, `"REVIEW"`)
	open.Must("abandon", planDir, "--reason", "overtaken")
	expect(t, found(t, open))
}

func TestWhatCheckPassesNoStepRefuses(t *testing.T) {
	p := example(t)
	lines := strings.SplitAfter(p.Read(planFile), "\n")
	passed, failed := 0, 0
	// Each line of the header and of the first two packets is dropped in turn.
	for i := range lines[:130] {
		p.Write(planFile, strings.Join(slices.Delete(slices.Clone(lines), i, i+1), ""))
		clean, accepted := p.Run("check").Status == 0, p.Run("structure", planFile, "--dry-run", "--strict").Code == ""
		if clean != accepted {
			t.Errorf("without line %d, check passes: %v; a strict structure: %v", i+1, clean, accepted)
		}
		if clean {
			passed++
		} else {
			failed++
		}
	}
	if passed == 0 || failed == 0 {
		t.Errorf("%d variants passed and %d failed; both kinds are needed", passed, failed)
	}
}

func TestProseThatOnlyMentionsAFaultIsLeftAlone(t *testing.T) {
	p := example(t)
	replace(t, p, planFile, "Must-not-have: temporary files.", "Must-not-have: TBD notes.\nThe constant `TBD` stays.\nDocs: <https://example.com/tally>\n\n"+
		"```\n<<<<<<< ours\nTODO\n=======\n>>>>>>> theirs\n```")
	replace(t, p, planFile, "T4 → T5, T6 (parallel)", "T4 (before T7) → (T5, T6)")
	expect(t, found(t, p))
}

func TestWithoutGitItsRulesAreListedAsSkipped(t *testing.T) {
	p, _ := running(t, "T1")
	p.Env = append(p.Env, "PATH="+t.TempDir())
	expect(t, p.Must("check").Texts("skipped"), "verdict-stale", "cannot-verify")
}
