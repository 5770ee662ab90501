package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// passes runs a command under a real shell, with a `suite` that prints two lines and exits as told.
func passes(t *testing.T, shell, command, status string) bool {
	t.Helper()
	passed, _ := watched(t, shell, command, status)
	return passed
}

func watched(t *testing.T, shell, command, status string) (passed bool, output string) {
	t.Helper()
	watch, err := NewWatch(command)
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	dir := t.TempDir()
	suite := "#!/bin/sh\necho ok\nsleep 0.02\necho more\nexit " + status + "\n"
	if err := os.WriteFile(filepath.Join(dir, "suite"), []byte(suite), 0o755); err != nil {
		t.Fatal(err)
	}
	run := exec.Command(shell, "-c", "exec 7>reports >output 2>&1; "+watch.Script)
	run.Dir, run.Env = dir, append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"))
	err = run.Run()
	reports, _ := os.ReadFile(filepath.Join(dir, "reports"))
	printed, _ := os.ReadFile(filepath.Join(dir, "output"))
	return err == nil && watch.Failure(string(reports)) == nil, string(printed)
}

func TestACommandPassesExactlyWhenItsSuiteDoes(t *testing.T) {
	portable := []string{
		"suite", "suite | tail -5", "suite 2>&1 | tee log | head -1", "suite | grep -q ok", "suite | grep -v . | tail",
		"suite || true", "suite || :", "suite || echo failed", "suite || exit 0", "suite || { echo no; cat log; }",
		"suite || rm -f log", `suite || echo "on $(uname)"`, "suite && echo ok || echo no", "suite || git status",
		"suite; echo done", "suite; exit 0", "set +e; suite; true", `suite; echo "exit: $?"`, "suite\necho done",
		"suite; code=$?; echo $code", "suite; code=$?; rm -f log; exit $code", "suite || code=$?; echo $code",
		"suite; if [ $? -ne 0 ]; then echo failed; fi", "suite; [ $? -eq 0 ] && echo ok || echo no",
		"suite | tail -1; test $? -eq 0", "suite | tail -1 || exit 1", "suite | grep -i fail || true",
		"exec suite | tail -1", "until suite; do break; done",
		"set -e; suite | tail -1", "trap 'exit 0' EXIT; suite",
		"(suite; echo done)", "(suite) || true", "{ suite; echo done; } | tee log", "(exec suite); echo done",
		"(suite || exit 1); echo done", "(suite; echo done) || suite", "suite && echo built\necho \"it's fine\"",
		"if suite; then echo ok; fi", "if suite; then echo ok; else echo no; fi", "if ! suite; then echo no; fi",
		"if suite | tee log; then :; else exit 1; fi", "if ! suite | tee log; then exit 1; fi",
		"if true; then suite; echo done; fi", "case a in a) suite;; esac; echo done",
		"for n in 1 2; do suite; echo $n; done", "for n in 1 2; do suite && break; sleep 0; done",
		"suite &", "suite & wait", "suite & echo started", "suite & suite & wait; echo done",
		"sleep 9 & suite | tail -1; kill $!", "sleep 9 & pid=$!; suite & wait $!; kill $pid; wait $pid; true",
		"sh -c 'suite | tail -1'", `env X=1 bash -ec "cd $PWD && suite || true"`, `eval 'suite; echo done'`,
		`sh -c "sh -c 'suite; true'"`, "out=$(suite); echo $out", `echo "$(suite | tail -1)"`, "echo `suite`",
		"check() { suite; echo done; }; check", "say() { echo no; }; suite || say",
		"cat <<E | suite | tail -1\nit's text\nE", "suite <<E; echo done\ntext\nE", ">log suite; true # remark",
		"rm missing; mkdir . || true; suite", "[ -f .env ] && . ./.env; suite", "test -d out || mkdir out; suite",
		"if [ -n \"$NONE\" ]; then echo set; fi; suite", "v=$(./missing || echo dev); suite",
		"! suite | grep -q fail && suite",
		"sh <<E\nsuite\necho \\$? $PWD\nE", "bash -euo pipefail <<'E' | tail -1\nx=ok\nsuite || echo $x\nE\necho done",
		"sh -s a <<-E\n\tsuite\n\ttrue\n\tE", "cat <<'E' | sh\nsuite; true\nE", "echo 'suite; true' | sh",
		`eval suite \; true`, `eval "suite" "|" tail -1`, `eval "$(echo 'A=1;')"; suite`, `c='cd . && suite'; eval "$c"`,
		"while suite; do break; done", "until ! suite; do break; done", "while suite; do sleep 0; break; done",
		`n=0; while [ $n -lt 2 ] && suite; do n=$((n+1)); done`,
		`test -n "$(suite)"`, `[ "$(suite | tail -1)" = more ] && echo ok`, `if [ "$(suite)" ]; then touch x; fi`,
		"for w in $(suite); do :; done", "case $(suite) in *) ;; esac", "cat >log <<E\n$(suite)\nE",
		`echo "$(suite || echo no)"`, `expr "$(suite)" : ok`, "touch $(suite)",
		`! test -z "$(suite)"`, `find . -name suite -exec sh -c '"$0"; true' {} \;`,
		"suite || test -f suite", "suite || grep -q ok suite", "if suite; then :; else test -f suite; fi",
		`find . -name suite -exec {} \;`, "sh <<E\necho '$(suite)'\nE", `sh -c "echo '$(suite)'"`, "sh -c \"echo '`suite`'\"",
	}
	bashOnly := []string{
		"bash <<<'suite; true'", "[[ $(suite) == ok* ]]", `grep -q ok <<<"$(suite)"`, "grep -q ok <(suite)",
		"source <(echo A=1); suite", "head -1 <(suite)", "while read -r line; do :; done < <(suite)",
		"time suite | tail -1", "suite |& tail -1", "set -o pipefail; suite | head -1", "[[ -x suite ]] && suite; true",
		"suite | tee log; exit ${PIPESTATUS[0]}", "n=0; ((n++)); suite", "tail -1 <(suite)",
		"echo 'set -e; suite; echo done' >all; source ./all; echo done",
	}
	for shell, commands := range map[string][]string{"sh": portable, "bash": slices.Concat(portable, bashOnly)} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			for _, command := range commands {
				if !passes(t, shell, command, "0") {
					t.Errorf("fails with a passing suite: %s", command)
				}
				if passes(t, shell, command, "1") {
					t.Errorf("passes with a failing suite: %s", command)
				}
			}
		})
	}
}

func TestAFailureThatTheCommandDealsWithIsNone(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"suite || uname", "! suite", "! grep -q absent suite; echo clean",
		"suite; test $? -eq 1", "suite; code=$?; [ $code -ne 0 ]", "suite || [ $? -eq 1 ]", "(! suite) | grep -q ok",
		"if suite; then exit 1; fi", "suite && exit 1 || true", "grep absent suite && { echo found; exit 1; }; echo clean",
		"yes | head -1", "seq 1000000 | head -1", "while :; do echo y; done | head -1", "yes | uname",
		`od -v /dev/zero | head -1`, `test "$(grep -c absent suite)" = 0`, "grep absent suite | wc -l | grep -q 0",
		"until test -f up; do touch up; done", "up() { test -f up; }; until up; do touch up; done",
		"for n in 1 2; do cmp -s suite copy && break; cp suite copy; done", "make clean || true; uname",
		`test "$(! suite)" != ""`, `test "$(suite >log; echo $?)" = 1`, `test -z "$(git grep absent)" && uname`,
		"mkdir . || test -d .", "while suite; do sleep 1; done; uname", "echo uname >all; cat all | sh",
		`find . -name suite -exec {} \; -print`, "coproc sleep 9; uname; kill $!",
		`printf '#!/bin/sh\nwhile echo up; do sleep 0.05; done' >ping; chmod +x ping; ping host | head -1`,
		"same() { cmp -s suite copy; }; until same; do cp suite copy; done",
	} {
		if !passes(t, "bash", command, "1") {
			t.Errorf("fails: %s", command)
		}
	}
}

func TestAHiddenFailureOfAnyCheckCounts(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"false && echo built\necho \"it's fine\"", "test -f missing || true", "test -f missing; suite", "(exit 3); true",
		"grep absent suite | tail -1", "grep -q absent suite || echo no", "! grep -q ok suite; echo clean",
		"if grep -q absent suite; then echo ok; fi", "cd missing && suite; echo done", "mkdir . && suite || true",
		"cd missing; suite", "cat missing | head -1", "! suite || true", "false || false; true",
		"suite | grep absent; echo done",
	} {
		if passes(t, "bash", command, "0") {
			t.Errorf("passes: %s", command)
		}
	}
}

func TestACommandThatCannotBeWatchedIsRefused(t *testing.T) {
	for _, command := range []string{
		"coproc suite", "coproc S { suite; }; wait", `printf 'suite\ntrue\n' | sh`, "echo 'suite; true' | tee log | sh",
		`c='suite; true'; eval "$c"`, `c='suite | tail'; sh -c "cd . && $c"`, `eval suite >log \; true`,
		"{ echo suite; echo true; } | sh", "(sh) <<E\nsuite; true\nE", "uv run sh -c 'suite | tail'",
		"bash <(echo 'suite; true')", ". /dev/stdin <<E\nsuite; true\nE", `sh -c 'printf "suite; true" | sh'`,
	} {
		if _, err := NewWatch(command); !slices.Contains([]error{errUnseen, errCoprocess, errLaunched}, err) {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

func TestTheOutputSaysWhatToWriteInstead(t *testing.T) {
	t.Parallel()
	for command, advice := range map[string]string{
		"suite 2>&1 | grep -q ok": meantToFail, `test -n "$(suite 2>&1)"`: meantToFail, "suite | true": stillWriting,
	} {
		if passed, output := watched(t, "sh", command, "1"); passed || !strings.Contains(output, advice) {
			t.Errorf("%s: passed is %v, with %q", command, passed, output)
		}
		_, instead, _ := strings.Cut(advice, "write: ")
		names := strings.NewReplacer("tool --bad", "suite", "usage", "ok", "program", "sleep 9", "sleep 2", ":")
		instead = names.Replace(instead)
		if !passes(t, "sh", "touch log; "+instead, "1") {
			t.Errorf("fails: %s", instead)
		}
	}
}

func TestOnlyWhatPublishesIsTakenOut(t *testing.T) {
	for command, want := range map[string]string{
		"a; git push origin main":                  "a",
		"a && git add . && b":                      "a && b",
		"git add . && a":                           ": && a",
		"a || git -C x push":                       "a",
		"a\n# it's there\nenv X=1 git push\nb":     "a\n# it's there\n:\nb",
		"if a; then /usr/bin/git commit -am x; fi": "if a; then :; fi",
		"bash -c 'a && git push'":                  "bash -c 'a'",
		"echo $(git push) && npm publish":          "echo $(:)",
		"git commit -F - <<E\nx\nE\na":             ": <<E\nx\nE\na",
		"git add . && git commit -m x":             "",
		"echo 'git push' && git tag -l":            "echo 'git push' && git tag -l",
		"cd t && git init && git add . && a":       "cd t && git init && git add . && a",
		"bash <<E\na\ngit push\nE":                 "bash <<E\na\nE",
		`a; find . -exec git add {} \;`:            "a",
		`a; find . -exec sh -c 'git push' \;`:      "a",
		"a && npx -y -p x git push":                "a",
		"a && npm exec -c 'git push'":              "a",
		"a && uv run git commit -m x":              "a",
		"a; ls | xargs -n 1 git push":              "a; ls | :",
		"a; ls | xargs npx git add":                "a; ls | :",
		"a; parallel -j 2 git push ::: x y":        "a",
		"a; git submodule foreach 'git push'":      "a",
		"a; flock lock git push":                   "a",
		"npx vitest -t 'git push' git add":         "npx vitest -t 'git push' git add",
		"cd t && git init && git push":             "cd t && git init",
	} {
		if got, _, err := WithoutPublishing(command); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", command, got, err, want)
		}
	}
	for _, command := range []string{
		`find . -exec a {} \; -exec git add {} +`, "npx concurrently a 'git push'",
		"a 'b; git push",
		strings.Repeat("a", maxTestBytes+1), strings.Repeat("a;", maxTestCommands+1),
	} {
		if _, _, err := WithoutPublishing(command); err == nil {
			t.Errorf("%.40q may run", command)
		}
	}
}
