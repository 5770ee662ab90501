package checking

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/host"
)

// advised finds the commands of a fix, whether it spells them out or only names them.
func advised(fix string) (commands [][]string) {
	filled := strings.NewReplacer("--input '<findings.json>'", "--no-findings", "'<why>'", "why").Replace(fix)
	for _, match := range regexp.MustCompile(`(?m)\bpocketto (.*)$`).FindAllStringSubmatch(filled, -1) {
		commands = append(commands, strings.Fields(match[1]))
	}
	for name, command := range map[string][]string{
		"`abandon`":              {"abandon", planDir, "--reason", "why"},
		"`structure --amend`":    {"structure", planFile, "--amend"},
		"`structure --force`":    {"structure", planFile, "--force"},
		"approve the spec again": {"approve", specFile},
	} {
		if strings.Contains(fix, name) {
			commands = append(commands, command)
		}
	}
	return commands
}

func oldPipeline(t *testing.T, p *native.Project) *native.Project {
	p = copyOf(t, p.Dir)
	replace(t, p, logFile, `"pipeline": 5`, `"pipeline": 4`)
	return p
}

func TestEveryCommandThatCheckAdvisesIsAccepted(t *testing.T) {
	for stage, last := range map[string]string{"running": "T4", "closed": ""} {
		current, commits := running(t, last)
		edit := func(file, old, replacement string) func(*native.Project) {
			return func(p *native.Project) { p.Write(file, strings.Replace(p.Read(file), old, replacement, 1)) }
		}
		remove := func(file string) func(*native.Project) {
			return func(p *native.Project) { must(t, os.Remove(p.Path(file))) }
		}
		damages := map[string]func(*native.Project){
			"a renamed task":       edit(planFile, "Limit the rows [", "Cap the rows ["),
			"a rewired task":       edit(planFile, "[depends: T7]", "[depends: T6]"),
			"a rewired DONE task":  edit(planFile, "[depends: T1]", "[prereq]"),
			"a renumbered task":    edit(planFile, "Task 8:", "Task 9:"),
			"an edited task file":  edit(files["task"], "POSIX sh", "bash"),
			"an edited spec":       edit(specFile, "stemming", "stems"),
			"an early review":      edit(logFile, `"status": "WAITING"`, `"status": "REVIEW"`),
			"a shared commit":      edit(logFile, commits["T3"], commits["T2"]),
			"the baseline":         edit(logFile, commits["T1"], commits["baseline"]),
			"a stale verdict":      edit(files["verdict"], commits["T4"], commits["T3"]),
			"a closed journal":     edit(files["journal"], `"IN_PROGRESS"`, `"DONE"`),
			"a lost verdict":       remove(files["verdict"]),
			"a lost early verdict": remove(planDir + "/reviews/T1-review.json"),
			"a lost pass":          remove(files["pass"]),
		}
		for pipeline, fixture := range map[string]*native.Project{"current": current, "old": oldPipeline(t, current)} {
			t.Run(stage+"/"+pipeline, func(t *testing.T) {
				t.Parallel()
				tried := 0
				for name, damage := range damages {
					p := copyOf(t, fixture.Dir)
					damage(p)
					for _, finding := range p.Run("check").Data.Children("findings") {
						for _, command := range advised(finding.Text("fix")) {
							tried++
							if result := copyOf(t, p.Dir).Run(command...); result.Code != "" {
								t.Errorf("after %s, %s advises %v: %s", name, finding.Text("rule"), command, result.Code)
							}
						}
					}
				}
				if stage == "running" && tried == 0 {
					t.Error("no advice was found to try")
				}
			})
		}
	}
}

func TestAClosedPlanOfAnOldPipelineKeepsCheckGreen(t *testing.T) {
	closed, commits := running(t, "")
	replace(t, closed, logFile, commits["T1"], commits["baseline"])
	replace(t, closed, logFile, commits["T2"], commits["baseline"])
	if !slices.Contains(found(t, closed), "error baseline-commit") {
		t.Error("a log that had gates is excused too")
	}
	old := oldPipeline(t, closed)
	expect(t, found(t, old), "warning baseline-commit")
	if refusal := old.Run("log", "init", planDir); refusal.Code != "PIPELINE_TOO_OLD" || strings.Contains(refusal.Stdout, "abandon") {
		t.Errorf("the refusal is %s", refusal.Stdout)
	}
}

func TestOnlyAProjectWithAnAdapterHearsOfUndeliveredEvents(t *testing.T) {
	p, _ := running(t, "T4")
	talk := regexp.MustCompile(`(?i)deliver|pending|adapter|drain|relies on`)
	said := func() (all string) {
		for _, args := range [][]string{
			{"check"}, {"status"}, {"status", planDir}, {"status", "--brief"}, {"next"}, {"approve", specFile}, {"approve", specFile},
		} {
			result := p.Call(host.Request{Args: args}, nil)
			all += result.Stdout + result.Stderr
		}
		return all
	}
	replace(t, p, specFile, "stemming", "stems")
	replace(t, p, planDir+"/execution-plan/phase-1.md", "\n", "\n\n")
	if got := found(t, p); !slices.Contains(got, "warning stale-artifact") || slices.Contains(got, "error stale-artifact") {
		t.Errorf("found %q", got)
	}
	if all := said(); talk.MatchString(all) || p.Must("status").Children("plans")[0].Int("pendingEvents") != 0 {
		t.Errorf("with no adapter:\n%s", all)
	}
	p.Write(".pocket/lifecycle-adapter.json", "{}")
	replace(t, p, specFile, "stems", "roots")
	if got := found(t, p); !slices.Contains(got, "error stale-artifact") || !talk.MatchString(said()) {
		t.Errorf("with an adapter, found %q", got)
	}
}
