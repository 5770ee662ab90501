package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatALauncherStarts(t *testing.T) {
	for script, want := range map[string][]string{
		"npx -y -p tools suite a":                   {"suite a"},
		"npm -w app exec suite":                     {"suite"},
		"pnpm -w exec suite":                        {"suite"},
		"pipx run suite":                            {"suite"},
		"uv --project app run suite":                {"suite"},
		"npm run suite":                             {"npm run suite"},
		`find . -exec lint {} + -o -ok suite {} \;`: {"lint {}", "suite {}"},
	} {
		commands, err := Commands(script)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, command := range commands[0].started() {
			got = append(got, strings.Join(command.Words, " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s starts %q, want %q", script, got, want)
		}
	}
}
