package plans

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/host"
)

const secondTask = layoutDir + "tasks/T2-step-2.md"

func TestADryRunTouchesNothing(t *testing.T) {
	f := started(t, chain(7)...)
	f.finish("T1")
	f.remove(secondTask)
	readOnly := func(real world.Host, _ []string) world.Host {
		return func(fields ...string) []string {
			if slices.Contains([]string{"mkdir", "replace", "claim", "remove"}, fields[0]) {
				t.Errorf("a dry run asked for %q", fields[:2])
			}
			return real(fields...)
		}
	}
	for _, flag := range []string{"--strict", "--force", "--reset"} {
		data := f.Call(host.Request{Args: []string{"structure", planFile, "--dry-run", "--json", flag}}, readOnly).Data
		equal(t, data.Bool("layoutIncomplete"), true)
		equal(t, data.Get("logRebuilt"), false)
	}
}

func TestAnEditThatKeepsTheGraphKeepsProgress(t *testing.T) {
	f := started(t, chain(7)...)
	f.finish("T1")
	f.Write(planFile, "\uFEFF"+strings.ReplaceAll(f.Read(planFile), "\n", "\r\n"))
	equal(t, f.unchanged("", "structure", planFile).Data.Get("sourceChanged"), false)

	phases := func() string { return jsondoc.Compact(f.log().Get("phases")) }
	revised := func(count string) string {
		return `T2-step-2.md","packet_revision":` + count
	}
	before := phases()
	f.edit(planFile, "objective of task 2", "aim of task 2")
	equal(t, f.Must("structure", planFile).Bool("sourceChanged"), true)
	contains(t, f.Read(secondTask), "aim of task 2")
	equal(t, phases(), strings.Replace(before, `T2-step-2.md"`, revised("1"), 1))

	f.edit(planFile, "Task 2: Step 2", "Task 2: Renamed")
	f.Must("structure", planFile)
	renamed := strings.NewReplacer("Step 2", "Renamed", "T2-step-2", "T2-renamed")
	equal(t, phases(), renamed.Replace(strings.Replace(before, `T2-step-2.md"`, revised("2"), 1)))
	equal(t, f.files()[secondTask], "")

	f.edit(planFile, "objective of task 1", "aim of task 1")
	equal(t, rules(f.Run("structure", planFile)), "finished-task-reworded")
}

func TestAChangedGraphNeedsForceOrWithProgressMore(t *testing.T) {
	f := started(t, chain(3)...)
	f.Write(planFile, planOf(chain(7)...))
	f.unchanged("ACTIVE_PLAN_SOURCE_CHANGED", "structure", planFile)
	f.unchanged("ACTIVE_PLAN_SOURCE_CHANGED", "structure", planFile, "--dry-run")
	equal(t, f.Must("structure", planFile, "--force").Bool("logRebuilt"), true)
	equal(t, f.log().Child("header").Text("plan_type"), "phased")

	f.Must(update("phase-1.md", "BLOCKED", "--task", "T1")...)
	for _, annotations := range [][]string{chain(6), chain(8), append(chain(6), "[depends: T6, T1]")} {
		f.Write(planFile, planOf(annotations...))
		f.unchanged("ACTIVE_PLAN_PROGRESS_EXISTS", "structure", planFile)
		f.unchanged("ACTIVE_PLAN_PROGRESS_EXISTS", "structure", planFile, "--force")
	}
}

func TestARepairRestoresWhatIsLostAndTouchesNothingElse(t *testing.T) {
	f := started(t, chain(7)...)
	f.finish("T1")
	f.Write(layoutDir+"notes.md", "mine\n")
	f.Write(layoutDir+"tasks/T1-scratch.md", "mine too\n")
	f.edit(layoutDir+"phase-1.md", "Start nothing later before then.", "Prose in another generator's words.")
	whole := f.files()
	for _, lost := range []string{indexFile, layoutDir + "phase-2.md", secondTask} {
		f.remove(lost)
		data := f.Must("structure", planFile)
		equal(t, data.Bool("layoutIncomplete"), true)
		equal(t, dir+"/"+strings.Join(data.Texts("files"), " "), lost)
		equal(t, maps.Equal(f.files(), whole), true)
	}
}

func TestAHandEditOfATaskFileIsReportedAndNeverLost(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Must("structure", planFile)
	f.edit(secondTask, "objective", "objective, which I changed,")
	edited := f.Read(secondTask)
	equal(t, rules(f.unchanged("", "structure", planFile)), "layout-edited")
	backups := f.Must("structure", planFile, "--force").Texts("backups")
	equal(t, f.Read(backups[0]), edited)
	lacks(t, f.Read(secondTask), "which I changed")

	// Once the plan has started, the approved text comes back with no --force.
	f.Must("log", "init", dir)
	f.Write(secondTask, edited)
	restored := f.Run("structure", planFile)
	equal(t, rules(restored), "layout-edited")
	equal(t, f.Read(restored.Data.Texts("backups")[0]), edited)
	lacks(t, f.Read(secondTask), "which I changed")
}

func TestAnIndexAlignedByAFormatterIsStillRead(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Must("structure", planFile)
	f.Write(indexFile, strings.ReplaceAll(f.Read(indexFile), " |", "      |"))
	f.unchanged("", "structure", planFile)
	tasks := f.Must("log", "init", dir).Children("phases")[0].Children("tasks")
	equal(t, column(tasks, "name")+" "+column(tasks, "depends"), "Step 1 Step 2 null T1")
}

func TestResetBacksUpTheLogAndItsReviewsAndReportsEventsThatStay(t *testing.T) {
	f := started(t, "[prereq]")
	f.Must("approve", specFile)
	f.review(1, "T1")
	before := f.files()
	result := f.Run("structure", f.Path(planFile), "--reset")
	var kept []string
	for _, backup := range result.Data.Texts("backups") {
		kept = append(kept, f.Read(backup))
	}
	for _, file := range []string{logFile, verdictFile("T1"), passFile(1)} {
		equal(t, slices.Contains(kept, before[file]), true)
	}
	equal(t, f.files()[verdictFile("T1")]+f.files()[passFile(1)], "")
	withRule(t, result, "reviews-retired")
	contains(t, withRule(t, result, "events-remain")[0].Text("message"), "phase-complete")
	header := f.log().Child("header")
	equal(t, header.Text("plan_dir"), dir)
	equal(t, header.Text("baseline_sha"), f.Git("rev-parse", "HEAD"))
	lacks(t, f.Read(logFile), "DONE")
}

func TestARebuiltLogKeepsItsStackedBranch(t *testing.T) {
	f := drafted(t, planOf(chain(7)...))
	f.Init()
	f.Must("structure", planFile)
	f.Must("log", "init", dir, "--phase-branches", "stacked")
	stack := jsondoc.Compact(f.log().Child("header").Get("phase_branches"))
	for i, flag := range []string{"--force", "--reset"} {
		f.Write(planFile, planOf(chain(8+i)...))
		equal(t, f.Must("structure", planFile, flag).Bool("logRebuilt"), true)
		equal(t, jsondoc.Compact(f.log().Child("header").Get("phase_branches")), stack)
		equal(t, column(f.log().Children("phases")[:1], "branch"), "pocket/2026-03-02-demo/phase-1")
	}
	f.review(1, "T1", "T2", "T3")
}

func TestStructureStoppedAtAnyWriteIsFinishedByARepeat(t *testing.T) {
	visible := func(f fixture) map[string]string {
		files := f.files()
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, "/.backup/") })
		return files
	}
	changed := func() fixture {
		f := drafted(t, planOf(chain(7)...))
		f.Must("structure", planFile)
		f.Must("log", "init", dir)
		f.Write(planFile, strings.ReplaceAll(planOf(levels(1, 2, 1)...), "Step 2", "Other"))
		return f
	}
	whole := changed()
	whole.Must("structure", planFile, "--force")
	for allowed, stopped := 0, true; stopped; allowed++ {
		f, writes := changed(), 0
		stopped = f.Call(host.Request{Args: []string{"structure", planFile, "--force"}}, func(real world.Host, _ []string) world.Host {
			return func(fields ...string) []string {
				if fields[0] == "replace" {
					if writes++; writes > allowed {
						return []string{"no-space", "full"}
					}
				}
				return real(fields...)
			}
		}).Status != 0
		f.Must("structure", planFile, "--force")
		if !maps.Equal(visible(f), visible(whole)) {
			t.Fatalf("the files differ after a stop at write %d", allowed+1)
		}
	}
}

func TestALogThatIsBehindItsLayoutIsNoticed(t *testing.T) {
	f := started(t, chain(2)...)
	old := f.Read(logFile)
	f.Write(planFile, planOf(chain(3)...))
	f.Must("structure", planFile, "--force")
	f.Write(logFile, old)
	equal(t, f.Must("structure", planFile).Bool("logRebuilt"), true)
	f.task("T3")
}
