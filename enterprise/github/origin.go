// Package github reaches the repository of a project's origin through the
// user's `gh api`, which alone holds the token.
package github

import (
	"regexp"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/enterprise/setback"
)

// Origin is the repository that the remote "origin" names.
type Origin struct{ Host, Owner, Name string }

func (o Origin) String() string { return o.Host + "/" + o.Owner + "/" + o.Name }

const (
	hostPattern = `([A-Za-z0-9][\w.-]*)`
	pathPattern = `([\w-][\w.-]*)/([\w.-]+?)(?:\.git)?/*$`
)

var (
	urlForm = regexp.MustCompile(`^(https?|git|ssh|git\+ssh)://(?:[^/]*@)?` + hostPattern + `(?::\d+)?/` + pathPattern)
	scpForm = regexp.MustCompile(`^()(?:[^/@]+@)?` + hostPattern + `:/?` + pathPattern)
)

// parseRemote reads a remote's URL, and reports whether git reaches it by SSH.
func parseRemote(url string) (origin Origin, ssh, ok bool) {
	parts := urlForm.FindStringSubmatch(url)
	if parts == nil {
		parts = scpForm.FindStringSubmatch(url)
	}
	// One letter before a colon is a Windows drive.
	if parts == nil || len(parts[2]) == 1 || strings.Trim(parts[4], ".") == "" {
		return Origin{}, false, false
	}
	return Origin{strings.ToLower(parts[2]), parts[3], parts[4]}, parts[1] == "" || strings.HasSuffix(parts[1], "ssh"), true
}

// FindOrigin asks git, not gh, which would prefer a remote named upstream.
func FindOrigin(repo *git.Repo) (Origin, error) {
	// The first has insteadOf applied, which may expand a short form or lead to a mirror on disk.
	for _, query := range [][]string{{"git", "remote", "get-url", "origin"}, {"git", "config", "--get", "remote.origin.url"}} {
		outcome, err := repo.W.Run(world.Program{Argv: query, Dir: repo.Top, Env: git.Unbound, Limit: 1 << 20})
		if err != nil {
			return Origin{}, err
		}
		if origin, ssh, ok := parseRemote(strings.TrimSpace(outcome.Stdout)); ok {
			if ssh && origin.Host != "github.com" {
				origin.Host = behindAlias(repo, origin.Host)
			}
			if origin.Host == "ssh.github.com" || origin.Host == "www.github.com" {
				origin.Host = "github.com"
			}
			return origin, nil
		}
	}
	return Origin{}, setback.Waiting(diag.Fail("ORIGIN_REQUIRED",
		"the remote `origin` is missing, or does not name a host, an owner and a repository").
		In(repo.Top).Remedy("point it at the GitHub repository; see `git remote -v`"))
}

// behindAlias resolves a Host of ~/.ssh/config. `ssh -G` only prints settings.
func behindAlias(repo *git.Repo, alias string) string {
	outcome, _ := repo.W.Run(world.Program{Argv: []string{"ssh", "-G", alias}, Dir: repo.Top, Timeout: callTimeout, Limit: 1 << 20})
	for line := range strings.Lines(outcome.Stdout) {
		if host, found := strings.CutPrefix(line, "hostname "); found {
			return strings.ToLower(strings.TrimSpace(host))
		}
	}
	return alias
}
