package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/host"
)

// suite passes when the last line of T1's file is good.
const suite = "sh suite.sh"

var suiteFiles = map[string]string{"suite.sh": "echo ran\necho on\ntail -n 1 src/T1.txt | grep -q good\n"}

func verifying(command string) Task { return Task{Steps: "1. Verify: `" + command + "`"} }

func (f fixture) verifies(want string) {
	f.t.Helper()
	if run := f.Must("verify", PlanDir, "T1"); run.Text("status") != want {
		f.t.Fatalf("want %s, got:\n%s", want, f.text("verify", PlanDir, "T1"))
	}
}

// replan edits the plan's text, and brings the layout up to date.
func (f fixture) replan(edit func(string) string) {
	f.Write(PlanDir+"/execution-plan.md", edit(f.Read(PlanDir+"/execution-plan.md")))
	f.Must("structure", PlanDir+"/execution-plan.md", "--amend")
}

func TestVerifyGivesTheSuitesStatusAndPushesNothing(t *testing.T) {
	for i, task := range []Task{
		verifying(suite + " | head -1"),
		verifying(suite + " || true"),
		verifying("true && git add . && " + suite),
		verifying(suite + "; git push ../remote.git HEAD:main"),
		verifying("source ./env.sh && [[ $READY == 1 ]] && " + suite + "; echo done"),
		{Steps: "1. Verify:\n```sh\nexport A=1\n" + suite + " && echo built\n# it's there\ngit push ../remote.git HEAD:main\n```"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			f := startIn(t, ".", map[string]string{"suite.sh": suiteFiles["suite.sh"], "env.sh": "READY=1\n"}, task)
			f.Git("init", "--quiet", "--bare", "../remote.git")
			f.Commit(File("T1"), "try broken\n")
			f.verifies("failed")
			f.Commit(File("T1"), "try good\n")
			f.verifies("passed")
			f.is(f.Git("ls-remote", "../remote.git"), `""`)
		})
	}
}

func TestACommandThatRepairsATrackedFileFailsAndLosesNothing(t *testing.T) {
	f := startIn(t, ".", suiteFiles, verifying("grep -q good src/T1.txt || echo good >>src/T1.txt; "+suite))
	f.Commit(File("T1"), "try broken\n")
	f.has(f.text("verify", PlanDir, "T1"), "FAILED: it changed src/T1.txt")
	f.is(f.Read(File("T1")), `"try broken\ngood\n"`)
	f.offers("fix T1")
	f.has(f.text("packet", PlanDir, "T1"), "changed src/T1.txt", "UNCOMMITTED")
	f.Git("commit", "--quiet", "-m", "Repair", File("T1"))
	f.verifies("passed")
}

func TestVerifyFailsWhileGitIgnoresADeclaredFile(t *testing.T) {
	task := Task{Steps: "1. Verify: `true`", Files: "src/, src/lib/impl.js"}
	f := startIn(t, ".", map[string]string{".gitignore": "lib/\n*.log\n"}, task)
	f.Commit(File("T1"), "try good\n")
	f.Write("src/run.log", "")
	f.verifies("passed")
	f.Write("src/lib/impl.js", "")
	f.has(f.text("verify", PlanDir, "T1"), "FAILED", "git ignores src/lib/impl.js")
	f.offers("fix T1")
	f.Commit(".gitignore", "*.log\n")
	f.Git("add", "src/lib/impl.js")
	f.Git("commit", "--quiet", "-m", "Add the file")
	f.verifies("passed")
}

func TestThePathOfTheProjectMeansTheTasksWorktree(t *testing.T) {
	commands := []string{
		"cd ROOT && " + suite, `bash -c "cd 'ROOT/src' && cd .. && ` + suite + `"`, "cd ../.. && " + suite,
		"grep -q good ROOT/src/*.txt", "env --chdir=LINK " + suite, "sh ROOT/tools/run.sh",
	}
	task := Task{Steps: "1. Verify: `" + strings.Join(commands, "`\n1. Verify: `") + "`"}
	files := map[string]string{"suite.sh": suiteFiles["suite.sh"], File("T1"): "good\n", ".gitignore": "tools/\n"}
	f := startIn(t, ".", files, task, Task{})
	f.Write("tools/run.sh", suite)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(f.Dir, link); err != nil {
		t.Fatal(err)
	}
	f.replan(strings.NewReplacer("ROOT", f.Dir, "LINK", link).Replace)
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	tree := f.In(".worktree/T1")
	// The main checkout's file is broken, so a command that strays there fails.
	f.Write(File("T1"), "broken\n")
	tree.Write(File("T1"), "try good\n")
	tree.Git("commit", "--quiet", "--all", "-m", "Try")
	f.verifies("passed")
	f.is(len(f.review("T1-evidence").Children("runs")[0].Children("commands")), fmt.Sprint(len(commands)))
}

func TestVitestInTheMainCheckoutSeesNoWorktree(t *testing.T) {
	modules, _ := filepath.Abs("../tools/node_modules")
	if _, err := os.Stat(modules + "/vitest"); err != nil {
		t.Skip("vitest is not installed in conformance/tools")
	}
	expecting := func(value int) string { return fmt.Sprintf("test('one', () => expect(1).toBe(%d));\n", value) }
	vitest := "./node_modules/.bin/vitest run --globals --no-cache"
	files := map[string]string{".gitignore": "node_modules/\n", "package.json": "{}\n"}
	f := startIn(t, ".", files, Task{Steps: "1. Verify: `" + vitest + "`", Files: "a.test.js"}, Task{}, Task{})
	f.Write("node_modules/kept.txt", "kept")
	if err := os.Symlink(modules+"/.bin", f.Path("node_modules/.bin")); err != nil {
		t.Fatal(err)
	}
	f.Must("worktree", "open", PlanDir, "T2", "T3")
	f.Write(".worktree/T2/b.test.js", expecting(2))
	// What a killed run leaves behind.
	f.Git("worktree", "add", "--quiet", "--detach", ".worktree/verify-99999999-T1")

	f.Commit("a.test.js", expecting(1))
	f.verifies("passed")
	f.Commit("a.test.js", expecting(3))
	f.verifies("failed")
	f.is(f.Read(".worktree/T2/b.test.js")+f.Read("node_modules/kept.txt"), fmt.Sprintf("%q", expecting(2)+"kept"))
	f.lacks(f.Git("worktree", "list"), "verify-")
}

func TestWhatIsLeftOutIsListedAndNeverRun(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `true && git push`\n2. Run — verify PASS (opt-in): `touch ../paid`\n" +
		"3. Verify migration runs: `touch ../migrated`"})
	f.replan(func(text string) string { return text + "\n## Rollout\n\nVerify: `touch ../deployed`\n" })
	f.Commit(File("T1"), "try good\n")
	leftOut := []string{"publishes: git push", "opt-in: touch ../paid", "test: touch ../migrated", "no task: touch ../deployed"}
	before := records(f.Project)
	f.has(f.text("verify", PlanDir, "--dry-run"), append(leftOut, "T1 would run 1 command\n$ true\n")...)
	if records(f.Project) != before {
		t.Error("a dry run wrote to the plan")
	}
	f.has(f.text("verify", PlanDir, "T1"), append(leftOut, "$ true\n  passed")...)
	f.is([]any{f.exists("../paid"), f.exists("../migrated"), f.exists("../deployed")}, "[false,false,false]")
	f.refused("USAGE", "verify", PlanDir)
}

func TestOnlyASectionAfterTheTasksIsStray(t *testing.T) {
	const section = "\n## Verification\nVerify: `b`\n"
	plain := Plan([]Task{verifying("a"), verifying("a")})
	inFirst := strings.Replace(plain, "\n### Task 2", section+"\n### Task 2", 1)
	for text, want := range map[string]string{
		plain + section: "[a] [a] true",
		plain + "\n### Final check\n1. Verify: `b`\n\n## Plan Summary\n": "[a] [a] true",
		plain + "Verify: `b`\n": "[a] [a b] false",
		inFirst:                 "[a b] [a] false",
		inFirst + section:       "[a b] [a b] false",
	} {
		tasks := parsed(t, text)
		if got := fmt.Sprint(tasks[0].Commands(), tasks[1].Commands(), tasks[1].NeverRun() != nil); got != want {
			t.Errorf("got %s, want %s for …%q", got, want, text[len(text)-60:])
		}
	}
}

func TestTheCommandsCanBeReadBeforeThePlanIsApproved(t *testing.T) {
	t.Parallel()
	f := fixture{&Team{Project: native.New(t), Tasks: []Task{verifying("a"), verifying("a"), verifying("b | c")}}, t}
	f.WritePlan()
	file := PlanDir + "/execution-plan.md"
	f.Write(file, strings.Replace(f.Read(file), "approved", "draft", 1))
	f.Init()
	const shown = "Its tests will run: `a`, `b | c`."
	f.has(f.text("next", PlanDir), shown)
	f.has(f.Call(host.Request{Args: []string{"approve", file}, Agent: true}, nil).Stderr, shown)
	f.has(f.text("verify", PlanDir, "T3", "--dry-run"), "$ b | c")
}

func TestDoctorTriesTheShell(t *testing.T) {
	f := start(t, Task{})
	f.has(f.text("doctor"), "ok    shell", "bash")
	f.Env = append(f.Env, "POCKETTO_SHELL_PREFIX=exit 0")
	f.has(f.text("doctor"), "fail  shell")
	f.Commit(File("T1"), "try good\n")
	f.verifies("failed")
	f.Env = append(f.Env, "POCKETTO_SHELL=/no/such/shell")
	f.has(f.text("doctor"), "fail  shell", "/no/such/shell")
	f.refused("SHELL_NOT_FOUND", "verify", PlanDir, "T1")
}

func TestTestsBesideAWorktreeStillFindSubmodulesAndIgnoredFiles(t *testing.T) {
	check := verifying("test -f lib/part.txt && test -f src/.env && test ! -e .worktree")
	f := startIn(t, ".", map[string]string{".gitignore": ".env\n"}, check, Task{}, Task{})
	library := f.In("../library")
	library.Write("part.txt", "")
	library.Init()
	f.Must("worktree", "open", PlanDir, "T2", "T3")
	f.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.Dir, "lib")
	f.Git("commit", "--quiet", "-m", "Add the library")
	f.Write("src/.env", "")
	f.Commit(File("T1"), "try good\n")
	f.verifies("passed")
	f.is([]any{f.exists("lib/part.txt"), f.exists("src/.env")}, "[true,true]")
	f.lacks(f.Git("worktree", "list"), "verify-")
}
