package github

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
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
	return diag.Fail("GH_MALFORMED_OUTPUT", "GitHub's answer is incomplete, or not of the expected shape").
		Remedy("try again")
}

// graphQLStatus is the HTTP status that an error type stands for, since GraphQL answers 200.
var graphQLStatus = map[string]int{
	"NOT_FOUND": 404, "FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403, "RATE_LIMITED": 429, "RATE_LIMIT": 429,
}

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
	// Some endpoints list their errors as bare strings.
	reasons = append(reasons, r.object().Texts("errors")...)
	said := diag.Shorten(cmp.Or(strings.TrimSpace(strings.Join(reasons, " ")), strings.TrimSpace(outcome.Stderr)), 250)
	switch {
	case isThrottled(status, r.headers, strings.Join(reasons, " ")):
		wait := patience(r)
		return setback.For(wait, diag.Fail("GH_RATE_LIMITED", "GitHub's rate limit was reached").
			Remedy("try again in %v", wait))
	case status == 401 || outcome.Status == loggedOut:
		return setback.Waiting(diag.Fail("GH_AUTH", "gh is not logged in to %s, or its login has expired", c.Host).
			Remedy("gh auth login --hostname %s", c.Host))
	case status == 403:
		return setback.Waiting(diag.Fail("GH_FORBIDDEN", "GitHub refused: %s", said).
			Remedy("give gh's login write access to %s", c.Repository()))
	case status == 404 || status == 410:
		return diag.Fail(goneCode, "GitHub answered %d: %s", status, said).Remedy("try again")
	case status == 422 && blames(r, "commit_id"):
		return diag.Fail("GH_UNAVAILABLE", "the pull request's head has moved: %s", said).Remedy("try again")
	case status == 422:
		return setback.Final(diag.Fail(rejectedCode, "GitHub rejected the request: %s", said).
			Remedy("remove the cause and try again"))
	}
	return diag.Fail("GH_UNAVAILABLE", "gh %s: %s", outcome.Describe(), said).Remedy("try again")
}

// throttles are GitHub's words for a limit that may come with no header, and under any status.
var throttles = []string{"secondary rate limit", "submitted too quickly", "abuse detection"}

func isThrottled(status int, headers map[string]string, reasons string) bool {
	toldToWait := (status == 403 || status == 422) && headers["retry-after"] != ""
	exhausted := status == 403 && headers["x-ratelimit-remaining"] == "0"
	worded := slices.ContainsFunc(throttles, func(words string) bool { return strings.Contains(reasons, words) })
	return status == 429 || toldToWait || exhausted || worded
}

// blames reports whether a validation error is about this field of the request.
func blames(r reply, field string) bool {
	return slices.ContainsFunc(r.object().Children("errors"), func(problem *jsondoc.Object) bool {
		return strings.HasSuffix(problem.Text("field"), field)
	})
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
