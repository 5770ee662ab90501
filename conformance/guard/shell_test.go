package guard

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The shell itself is the oracle: a script is refused exactly when running it changes the log.
func TestRefusesJustTheScriptsThatChangeTheLog(t *testing.T) {
	p := started(t)
	log := p.Read(logFile)
	rapid.Check(t, func(t *rapid.T) {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
		quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
		place := strings.Split(pick("place", "|"+planDir+"/", "cd "+planDir+"; |", "(cd "+planDir+"); |", "D="+planDir+"\n|$D/", "cd docs && |\"${PWD}\"/../"+planDir+"/"), "|")
		file := place[1] + pick("name", "log.json", `"log".json`, `l'og.'json`, `lo\g.json`, "log\\\n.json", "other.json")
		command := pick("command", "echo x >FILE", "echo x 1>> FILE", ">FILE echo x", "echo x | tee FILE", "rm -f FILE", "cp /dev/null FILE", "cat <<-E >FILE\n\tx\n\tE\n:",
			"cat FILE", "wc <FILE 2>&1", `echo x \> FILE`, "echo x # > FILE\n:", "echo rm FILE", "cat <<'E'\nrm FILE\nE\n:")
		script := place[0] + strings.ReplaceAll(command, "FILE", file)
		for range rapid.IntRange(0, 3).Draw(t, "layers") {
			script = strings.NewReplacer("BARE", script, "QUOTED", quote(script)).Replace(pick("layer",
				"( BARE )", "{ BARE; }", "if true; then BARE; fi", `echo "a $( BARE ) b"`, "sh -c QUOTED", "eval QUOTED", "echo QUOTED", `echo "it's"; BARE`))
		}
		verdict := action(p, "", "bash", "command", script)
		shell := exec.Command("sh", "-c", script)
		shell.Dir, shell.Env = p.Dir, p.Env
		output, _ := shell.CombinedOutput()
		after, _ := os.ReadFile(p.Path(logFile))
		p.Write(logFile, log)
		if changed := string(after) != log; changed != (verdict == "deny") {
			t.Fatalf("%s\nchanged the log: %v, but the guard says %q\n%s", script, changed, verdict, output)
		}
	})
}

func TestAnyTextGetsAnAnswer(t *testing.T) {
	p := started(t)
	pieces := strings.Split("'|\"|`|\\|$(|${|$|(|)|<<|<<<|>|2>&|&|;|#|\n| |=|*|[|~|-|x|é|cd |for |cp |mv |git |sh -c |eval |npx |node |pocketto ", "|")
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "script"), "")
		for _, tool := range []string{"bash", "powershell"} {
			if action(p, "", tool, "command", script) == "" {
				t.Fatalf("no answer for %q", script)
			}
		}
	})
	for script, want := range map[string]string{
		"`(`":                                                 "allow",
		strings.Repeat("cd a;", 10_000):                       "allow",
		strings.Repeat("a && ", 10_000) + "b":                 "allow",
		strings.Repeat("cat <<E ", 10_000) + "\n":             "allow",
		"find " + strings.Repeat("! ", 10_000) + "-delete":    "allow",
		strings.Repeat("$(", 200_000):                         "deny",
		strings.Repeat("eval ", 10_000):                       "deny",
		"x=ab;" + strings.Repeat("x=$x$x;", 100):              "deny",
		"x='" + strings.Repeat("eval $x;", 20) + "'; eval $x": "deny",
	} {
		if got := action(p, "", "bash", "command", script); got != want {
			t.Errorf("%.40q…: got %q, want %q", script, got, want)
		}
	}
}
