package github

import "testing"

func TestRemotesAreReadInEveryFormThatGitTakes(t *testing.T) {
	for url, want := range map[string]string{
		"https://github.com/acme/demo.git":           "github.com/acme/demo",
		"https://me:p@ss@GitHub.com/acme/demo.js/":   "github.com/acme/demo.js",
		"git@github.com:acme/2048.git":               "github.com/acme/2048 by SSH",
		"work:acme/.github":                          "work/acme/.github by SSH",
		"ssh://git@git.example.com:22/acme/demo.git": "git.example.com/acme/demo by SSH",
		"https://github.com/acme":                    "",
		"https://github.com/acme/demo/tree/main":     "",
		"https://github.com/acme/..":                 "",
		"https://github.com/acme/{repo}":             "",
		"-oProxyCommand=x:acme/demo":                 "",
		"file:///acme/demo":                          "",
		"C:/acme/demo":                               "",
		"../acme/demo.git":                           "",
	} {
		got := ""
		if origin, ssh, ok := parseRemote(url); ok && ssh {
			got = origin.String() + " by SSH"
		} else if ok {
			got = origin.String()
		}
		if got != want {
			t.Errorf("%s is %q, want %q", url, got, want)
		}
	}
}
