package guard

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/conformance/native"
)

// underWay has a committed log with changes since, an uncommitted review, and things that may go.
func underWay(t *testing.T) *native.Project {
	p := started(t)
	p.Write(".gitignore", "*.tmp\n")
	p.Git("add", "-A")
	p.Git("commit", "-m", "Start")
	p.Must("log", "update", planDir, "phase-1.md", "BLOCKED", "--task", "T1", "--reason", "no key")
	for _, file := range []string{planDir + "/reviews/T1-review.json", "build/out.json", "docs/old.tmp", "README.md"} {
		p.Write(file, "{}")
	}
	return p
}

// Bash and git are the oracle: each script really runs, in a copy.
func TestRefusesJustTheScriptsThatLoseARecord(t *testing.T) {
	p := underWay(t)
	scripts := strings.Split(names.Replace(`rm -rf docs/pocket
rm -rf docs
rm -r -- ./docs/../docs/pocket/plans/
rm -rf *
rm -f *
rm -rf d[!x]c?/p*
rm docs/*/plans/*/*.json
rm -rf docs/{old.tmp,pocket}
rm -rf build docs/*.tmp
rm -rf PLAN/reviews
cd docs/pocket; rm -rf "$PWD"/plans
cd build; rm -rf "$(git rev-parse --show-toplevel)/docs"
cd build; cd "$(git rev-parse --show-toplevel)" && rm -r docs
cd "$(mktemp -d -p build)" && rm -rf docs
root=$(dirname "$PWD/x"); rm -rf "$root/docs/pocket"
find . -name '*.json' | sort | xargs rm
grep -rl letter . | xargs sed -i s/letter/sign/
grep -rl letter --include=README.md . | xargs -r sed -i s/letter/sign/
grep -rl nowhere . | xargs -r sed -i s/nowhere/here/
for d in build docs; do rm -r $d; done
shopt -s globstar; rm **/log.json
mv docs manual
mv docs/pocket build
mv -t build docs/*
mv build dist
mkdir -p empty/pocket && cp -r empty/. docs
cp -r docs build
find . -name '*.json' -delete
find . -name '*.tmp' -delete
find docs -type f -mtime -9 -delete
find . -type d -empty -delete
find . -maxdepth 2 -name '*.json' -delete
find . -name '*.json' ! -path './docs/*' -delete
find . -path ./docs -prune -o -name '*.json' -exec rm {} +
find . \( -name '*.tmp' -o -name 'log.*' \) -exec rm {} \;
find . -type d -name pocket -exec sh -c 'rm -r "$1"' _ {} \;
find . -name '*.json' -exec cat {} +
find . -name '*.json' -print0 | xargs -0 rm
find . -name '*.tmp' | xargs rm
find docs -name log.json | while read -r f; do rm "$f"; done
rm $(find . -iname 'Log.json')
ls -d d*s | xargs -I{} rm -r {}
git ls-files '*.json' | xargs rm
git rm -rf docs
git -C docs rm -f '*.json'
git rm -r --cached docs
git rm -f README.md
git mv docs manual
git clean -fd
git clean -xfd docs
git clean -fdn
git clean -fdX
git clean -fd build
git clean -fd -e docs
git -C build clean -fd
git stash
git stash -u -- PLAN/reviews
git stash push -u -m 'put aside' -- README.md build
git reset --hard
git reset HEAD
git checkout .
git checkout -f
git checkout -- README.md
git restore docs
git restore --staged .
node -e "require('fs').rmSync('docs', {recursive: true})"
node -e "const fs = require('fs'), f = 'LOG'; fs.writeFileSync('out.json', fs.readFileSync(f))"`), "\n")
	for _, script := range scripts {
		copied := t.TempDir()
		if err := os.CopyFS(copied, os.DirFS(p.Dir)); err != nil {
			t.Fatal(err)
		}
		bash := exec.Command("bash", "-c", script)
		bash.Dir, bash.Env = copied, p.Env
		_ = bash.Run() // some end in an error after doing their work
		want := "allow"
		for _, record := range []string{logFile, taskFile, planDir + "/reviews/T1-review.json"} {
			if after, _ := os.ReadFile(copied + "/" + record); string(after) != p.Read(record) {
				want = "deny"
			}
		}
		expect(t, p, want, "", "bash", "command", script)
	}
}

func TestRecordsAreFoundInALargeTreeAndFromAbove(t *testing.T) {
	p := started(t)
	for i := range 600 {
		p.Write(fmt.Sprintf("a%03d/file", i), "")
	}
	expect(t, p, "deny", "", "bash", "command", "rm -rf *", "rm -rf ../work", "rm */*/*/*/log.json",
		"find . -name log.json -delete")
	expect(t, p, "allow", "", "bash", "command", "rm -rf a*", "mv ../work ../renamed")
	expect(t, p.In(".."), "deny", "", "bash", "command", "rm -rf work/docs", "npx rimraf work")
	expect(t, p, "deny", "", "powershell", "command", `if ($x) { Remove-Item -Recurse docs\pocket }`)
	expect(t, p, "deny", "", "apply_patch", "command", "*** Begin Patch\n*** Delete File: LOG\n",
		"*** Update File: TASK\n")

	p.Write("site/copy/log.json", p.Read(logFile))
	expect(t, p, "ask", "", "bash", "command", "rm -rf site")
}

func TestInlineProgramsAreJudgedByWhereTheyWrite(t *testing.T) {
	p := started(t)
	python := func(programs ...string) (scripts []string) {
		for _, program := range programs {
			scripts = append(scripts, "python3 - LOG out.json <<'PY'\n"+program+"\nPY")
		}
		return scripts
	}
	expect(t, p, "allow", "", "bash", "command", python(
		"json.dump(json.load(open('LOG')), open('/tmp/summary.json', 'w'))",
		"with open('LOG') as f, open('out.txt', mode='w') as o: # it's a copy\n  o.write(f.read())",
		"p = Path('LOG')\nPath('out.json').write_text(p.read_text())",
		"p = 'LOG'\nopen(p + '.bak', 'w').write(open(p, 'r').read().replace('a', 'w'))",
		"open(sys.argv[2], 'w').write(open(sys.argv[1]).read())",
		"shutil.copy('LOG', 'copy.json'); os.remove('copy.json')",
	)...)
	expect(t, p, "deny", "", "bash", "command", python(
		"p = 'LOG'\nlog = json.load(open(p))\njson.dump(log, open(p, 'w'))",
		"d = Path('PLAN')\n(d / 'log.json').write_text('')",
		"with Path('LOG').open('a') as f: pass",
		"d = 'PLAN'\nopen(f'{d}/log.json', mode='wb')",
		"open(os.path.join('PLAN', 'log.json'), 'r+')",
		"for f in glob.glob('docs/*/plans/*/*.json'): os.unlink(f)",
		"def save(to): open(to, 'w')\nsave('LOG')",
		"open(sys.argv[1], 'w')", "shutil.rmtree('docs')", "os.replace('new.json', 'LOG')",
		"Path('LOG').unlink(missing_ok=True)",
	)...)
}
