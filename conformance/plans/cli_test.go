package plans

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/world"
	"pocketto/host"
)

func TestArgumentsThatWouldBeIgnoredAreRefused(t *testing.T) {
	f := started(t, chain(2)...)
	f.review(1, "T1", "T2")
	for line, code := range map[string]string{
		"log close D --dry-run":                                 "USAGE",
		"log init D --dry-run":                                  "USAGE",
		"log update D index.md DONE --dry-run":                  "USAGE",
		"log update D index.md DONE --for-task T1":              "USAGE",
		"log update D index.md DONE --sha HEAD":                 "USAGE",
		"log update D index.md DONE --force":                    "USAGE",
		"log update D index.md DONE --reason why":               "USAGE",
		"log update D index.md DONE T1":                         "USAGE",
		"log update D index.md DONE --correction HEAD":          "USAGE",
		"log update D index.md --correction HEAD --task T1":     "USAGE",
		"log update D index.md BLOCKED --task T1 --sha HEAD":    "USAGE",
		"log update D index.md BLOCKED --task T1 --task T2":     "USAGE",
		"log update D index.md":                                 "USAGE",
		"log init D --phase-branches sideways":                  "USAGE",
		"structure D/execution-plan.md dry-run":                 "USAGE",
		"structure":                                             "USAGE",
		"":                                                      "USAGE",
		"structure D/execution-plan.md -n":                      "UNKNOWN_FLAG",
		"structure D/execution-plan.md --dry-run=true":          "UNKNOWN_FLAG",
		"log update D index.md DONE --task":                     "MISSING_VALUE",
		"log update D index.md DONE --task=":                    "MISSING_VALUE",
		"log update D index.md DONE --task --sha HEAD":          "MISSING_VALUE",
		"log update D index.md FINISHED":                        "BAD_STATUS",
		"log update D index.md BLOCKED --task -v":               "TASK_NOT_FOUND",
		"log update D phase-1 BLOCKED":                          "PHASE_NOT_FOUND",
		"log update D index.md --correction HEAD --for-task=T9": "UNKNOWN_TASK",
		"log":                           "UNKNOWN_SUBCOMMAND",
		"log open D":                    "UNKNOWN_SUBCOMMAND",
		"Structure D/execution-plan.md": "UNKNOWN_COMMAND",
		"structure D":                   "NOT_A_FILE",
		"structure D/absent.md":         "FILE_NOT_FOUND",
		"log close D/absent":            "NOT_FOUND",
		"log close docs":                "NO_LOG",
		"log init docs":                 "NO_PLAN_FILES",
	} {
		args := strings.Fields(line)
		for i, arg := range args {
			if rest, found := strings.CutPrefix(arg+"/", "D/"); found {
				args[i] = strings.TrimSuffix(dir+"/"+rest, "/")
			}
		}
		f.unchanged(code, args...)
	}
}

func TestTheHandshakeComesFirstAndReadsAnyFormOfTheNumber(t *testing.T) {
	f := drafted(t, "")
	for code, values := range map[string][]string{
		"UNKNOWN_COMMAND":   {"3", "03", "+3", "3.0", "3e0", "0x3", " 3 "},
		"CONTRACT_MISMATCH": {"2", "4", "-1"},
		"BAD_CONTRACT":      {"abc", "2.5", "NaN", "Infinity", "0_3"},
	} {
		for _, value := range values {
			f.unchanged(code, "nonsense", "--contract", value)
		}
	}
	contains(t, f.Run("log", "--contract=2").Stdout, "pocketto-pi 3.1.3")
}

func TestWordsAfterTwoHyphensAreNotFlags(t *testing.T) {
	f := drafted(t, "")
	f.Write("--force", planOf("[prereq]"))
	equal(t, f.Must("structure", "--dry-run", "--", "--force").Bool("force"), false)
}

func TestDataHasTheContractsKeysInOrder(t *testing.T) {
	f := drafted(t, planOf("[prereq]"))
	f.Init()
	starts := func(want string, args ...string) {
		t.Helper()
		contains(t, "^"+keys(f.Must(args...)), "^"+want)
	}
	starts("feature date spec sha256 sourceChanged layoutIncomplete taskCount threshold action dryRun force reset logRebuilt "+
		"executionFlow phaseCount depthTable phases planFile execPlanDir", "structure", planFile)
	starts("planDir logPath planType migrated phaseCount phases phase_branches branch warnings next_actions", "log", "init", dir)
	starts("planDir logPath migrated phaseCount phases duplicateDoneShas", "log", "init", dir)
	starts("planDir phaseFile level taskId name oldStatus newStatus doneSha shaCollision phases", f.done("T1", f.finish("T1"))...)
	fix := f.Commit("src/T1", "fixed\n")
	starts("planDir phaseFile level correction", update("index.md", "--correction", fix)...)
	f.approve("T1", fix)
	f.pass(1)
	starts("planDir phaseFile level oldStatus newStatus event dispatch phases", update("index.md", "review")...)
	f.Must(update("index.md", "done")...)
	starts("planDir logPath status dateStarted dateCompleted phaseCount event dispatch next_actions warnings", "log", "close", dir)
}

// failingGit answers for git: missing, or exiting with an error.
func failingGit(reply ...string) func(world.Host, []string) world.Host {
	return func(real world.Host, _ []string) world.Host {
		return func(fields ...string) []string {
			if fields[0] == "run" {
				return reply
			}
			return real(fields...)
		}
	}
}

func TestAFailingGitIsNotTakenForAnEmptyAnswer(t *testing.T) {
	f := started(t, "[prereq]")
	commit := f.Commit("src/T1", "work\n")
	f.approve("T1", commit)
	done, log := f.done("T1", commit), f.Read(logFile)
	for _, reply := range [][]string{{"not-found", "no git"}, {"", "exited", "128", "", "fatal: bad object"}} {
		contains(t, f.Call(host.Request{Args: append(done, "--json")}, failingGit(reply...)).Code, "GIT_")
		equal(t, f.Read(logFile), log)
		f.remove(logFile)
		equal(t, os.RemoveAll(f.Path(".git/pocketto")), nil)
		contains(t, f.Call(host.Request{Args: []string{"log", "init", dir, "--json"}}, failingGit(reply...)).Code, "GIT_")
		equal(t, f.files()[logFile], "")
		f.Write(logFile, log)
	}

	bare := drafted(t, planOf("[prereq]"))
	bare.Must("log", "init", dir)
	equal(t, bare.log().Child("header").Get("baseline_sha"), nil)
	bare.unchanged("NOT_A_REPOSITORY", bare.done("T1", commit)...)
}

func TestSuggestedCommandsNameTheRunningProgramAndQuotePaths(t *testing.T) {
	f := drafted(t, "")
	f.Write("Ana's plans/execution-plan.md", planOf("[prereq]"))
	result := f.Call(host.Request{Args: []string{"log", "close", "Ana's plans", "--json"}, Program: "/opt/my tools/pocketto"}, nil)
	equal(t, findings(result)[0].Text("fix"), `'/opt/my tools/pocketto' log init 'Ana'\''s plans'`)
}

func TestAnAgentNeedsAGrantForEachOfTheUsersDecisions(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Init()
	asAgent := func(args []string, grants ...string) native.Result {
		return f.Call(host.Request{Args: slices.Concat(args, []string{"--json"}), Agent: true, Grants: grants}, nil)
	}
	free := func(args ...string) { t.Helper(); equal(t, asAgent(args).Code, "") }
	var earlier []string
	asks := func(decision string, args ...string) {
		t.Helper()
		before := f.files()[logFile]
		result := asAgent(args, earlier...)
		equal(t, result.Code, "DECISION_REQUIRED")
		equal(t, f.files()[logFile], before)
		details := result.Error.Child("details")
		equal(t, details.Text("decision"), decision)
		contains(t, details.Text("question"), "?")
		equal(t, asAgent(args, details.Text("grant")).Code, "")
		earlier = append(earlier, details.Text("grant"))
	}
	free("structure", planFile)
	asks("start", "log", "init", dir)
	free("log", "init", dir)
	commit := f.Commit("src/T1", "work\n")
	f.approve("T1", commit)
	free(f.done("T1", commit)...)
	f.approve("T2", commit)
	asks("no-commit", f.done("T2", commit, "--allow-duplicate-sha")...)
	f.pass(1)
	free(update("index.md", "REVIEW")...)
	asks("close", update("index.md", "done")...)
	asks("close", "log", "close", dir)
	free("structure", planFile, "--reset", "--dry-run")
	asks("reset", "structure", planFile, "--reset")
}
