package shell

import (
	"errors"
	"strings"
	"testing"
)

// listed shows each command as its folder, words and outputs.
func listed(commands []*Command) string {
	var lines []string
	for _, command := range commands {
		line := strings.Join(command.Words, "·")
		if command.Dir != "" {
			line = command.Dir + ": " + line
		}
		for _, output := range command.Outputs {
			line += " >" + output
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{
		"a 'b c' \"d\\\"\" e\\ f $'g\\th' # it's\ni":         "a·b c·d\"·e f·g\th; i",
		"a && b || c | d; if e; then f; fi; g() { h; }":      "a; b; c; d; e; f; h",
		"a >x 2>&1 >>y <z; { b; } &>w":                       "a >x >y;  >w; b",
		"cat <<E\nrm x\n$(b)\nE\ncat <<'E'\n$(c)\nE":         "b; cat; cat",
		"sudo -u me env -i A=1 timeout -s KILL 5 nice -n5 a": "a",
		"command -v a; env; time b":                          "command·-v·a; env; b",
		"bash -lc 'cd x; a'; eval 'cd y'; b":                 "cd·x; x: a; cd·y; y: b",
		"bash <<E\na\nE\necho b | sh; sh file":               "a; echo·b; b; sh·file",
		"(cd x; a); cd y; cd z; b; cd -; env -C /w c":        "cd·x; x: a; cd·y; y: cd·z; y/z: b; y/z: cd·-; /w: c",
		`P='a b'; $P "$P" $Q ${P:?}/x "$HOME" "$(pwd)/y"`:    "; pwd; a·b·a b·$Q·a b/x·~·" + Start + "/y",
		"for f in x y; do a $f; done; b c/{d,e}.f":           "a·x; a·y; b·c/d.f·c/e.f",
		`f=(x y); a "${f[@]}"`:                               "; a·x·y",
		"a | xargs -n 1 b; c | xargs -I{} d {} e":            "a; b·" + Unknown + "; c; d·" + Unknown + "·e",
		"[[ -n $(a) ]]; b ${x:-$(c)} <(d)":                   "a; c; d; b·$x·" + Unknown,
	} {
		commands, err := Commands(script)
		if got := listed(commands); got != want || err != nil {
			t.Errorf("%s\n got %s (%v)\nwant %s", script, got, err, want)
		}
	}
}

func TestCommands_Errors(t *testing.T) {
	if commands, err := Commands("a\nb 'c"); listed(commands) != "a" || err == nil {
		t.Errorf("got %s, %v", listed(commands), err)
	}
	for _, script := range []string{
		strings.Repeat("$(", 200_000), strings.Repeat("eval ", 100), "x=ab;" + strings.Repeat("x=$x$x;", 100),
		"a $((" + strings.Repeat("1+", 1000) + "1))",
		"a " + strings.Repeat("{b,c}", 30),
		strings.Repeat("for a in 1 2 3 4; do ", 20) + ":" + strings.Repeat("; done", 20),
	} {
		if _, err := Commands(script); !errors.Is(err, ErrTooComplex) {
			t.Errorf("%.30s…: got %v", script, err)
		}
	}
}

func TestUnknownWordsKnowTheirSource(t *testing.T) {
	for _, script := range []string{
		"find | xargs rm", "rm $(find)", "x=`find`; ls; rm $x", "for f in $(find); do ls; rm $f; done",
		"find | while read -r f; do ls; rm $f; done", "while read f; do rm $f; done < <(find)",
	} {
		commands, _ := Commands(script)
		if last := commands[len(commands)-1]; last.Words[1] != Unknown || last.From.Program() != "find" {
			t.Errorf("%s: got %+v", script, last)
		}
	}
}

func TestGit(t *testing.T) {
	const script = "cd a && /usr/bin/git -C b -c x=y --no-pager --git-dir z push -f"
	commands, _ := Commands(script)
	call, _ := commands[1].Git()
	if call.Subcommand != "push" || call.Dir != "a/b" || len(call.Args) != 1 || len(call.Options) != 3 {
		t.Errorf("got %+v", call)
	}
	if text := script[commands[0].Start:commands[0].End]; text != "cd a" {
		t.Errorf("the first command is placed at %q", text)
	}
}
