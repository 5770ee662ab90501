package github

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"pocketto/core/diag"
	"pocketto/core/world"
	"pocketto/enterprise/setback"
)

const (
	goneCode     = "GH_NOT_FOUND"
	rejectedCode = "GH_VALIDATION"
	// loggedOut is gh's exit status when it has no token for the host.
	loggedOut = 4
)

func hasCode(err error, code string) bool {
	lead := diag.Of(err).Lead()
	return lead != nil && lead.Code == code
}

// IsGone reports that what was asked for does not exist, or no longer.
func IsGone(err error) bool { return hasCode(err, goneCode) }

// IsRejected reports that GitHub understood a request and will not carry it out.
func IsRejected(err error) bool { return hasCode(err, rejectedCode) }

func malformed() error {
	return diag.Fail("GH_MALFORMED_OUTPUT", "GitHub's answer is incomplete, or not of the expected shape").Remedy("try again")
}

// graphQLStatus is the HTTP status that an error type stands for, since GraphQL answers 200.
var graphQLStatus = map[string]int{"NOT_FOUND": 404, "FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403, "RATE_LIMITED": 429, "RATE_LIMIT": 429}

// failure classes a call by its HTTP status, or is nil.
func (c *Client) failure(outcome world.Outcome, r reply) error {
	if outcome.Succeeded() {
		return nil
	}
	status, reasons := r.status, []string{r.object().Text("message")}
	for _, problem := range r.object().Children("errors") {
		status = cmp.Or(graphQLStatus[problem.Text("type")], status)
		reasons = append(reasons, cmp.Or(problem.Text("message"), problem.Text("field")+" "+problem.Text("code")))
	}
	said := diag.Shorten(cmp.Or(strings.TrimSpace(strings.Join(reasons, " ")), strings.TrimSpace(outcome.Stderr)), 250)
	// A secondary limit may come with neither header, and is then known only by its message.
	limited := r.headers["retry-after"] != "" || r.headers["x-ratelimit-remaining"] == "0" || strings.Contains(said, "secondary rate limit")
	switch {
	case status == 429 || status == 403 && limited:
		wait := patience(r)
		return setback.For(wait, diag.Fail("GH_RATE_LIMITED", "GitHub's rate limit was reached").Remedy("try again in %v", wait))
	case status == 401 || outcome.Status == loggedOut:
		return setback.Waiting(diag.Fail("GH_AUTH", "gh is not logged in to %s, or its login has expired", c.Host).Remedy("gh auth login --hostname %s", c.Host))
	case status == 403:
		return setback.Waiting(diag.Fail("GH_FORBIDDEN", "GitHub refused: %s", said).Remedy("give gh's login write access to %s", c.Repository()))
	case status == 404 || status == 410:
		return diag.Fail(goneCode, "GitHub answered %d: %s", status, said).Remedy("try again")
	case status == 422:
		return setback.Final(diag.Fail(rejectedCode, "GitHub rejected the request: %s", said).Remedy("remove the cause and try again"))
	}
	return diag.Fail("GH_UNAVAILABLE", "gh %s: %s", outcome.Describe(), said).Remedy("try again")
}

// patience is the wait that GitHub asks for, or its advice of a minute.
func patience(r reply) time.Duration {
	if seconds, err := strconv.Atoi(r.headers["retry-after"]); err == nil {
		return time.Duration(min(max(seconds, 1), 86400)) * time.Second
	}
	reset, _ := strconv.ParseInt(r.headers["x-ratelimit-reset"], 10, 64)
	// GitHub's own clock, since ours may be off.
	now, err := time.Parse(time.RFC1123, r.headers["date"])
	if err != nil || reset == 0 || r.headers["x-ratelimit-remaining"] != "0" {
		return time.Minute
	}
	return max(time.Unix(reset, 0).Sub(now), time.Second)
}
