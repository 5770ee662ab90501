package github

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"pocketto/core/base/store"
)

func tooQuickly() *Answer { return invalid("base", "was submitted too quickly") }

// answerThreads gives the answer to every attempt to open a thread.
func (s *scene) answerThreads(answer *Answer) {
	s.hub.Intercept = func(r *http.Request) *Answer {
		if r.Method == "POST" && strings.HasSuffix(r.URL.Path, "/pulls/2/comments") {
			return answer
		}
		return nil
	}
}

func TestAThrottleUnderAnyStatusIsWaitedOut(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	for _, answer := range []*Answer{
		tooQuickly(),
		Refusal(422, "Validation Failed", "Retry-After", "60"),
		Refusal(403, "You have triggered an abuse detection mechanism"),
		GraphQLError("UNPROCESSABLE", "was submitted too quickly"),
	} {
		s.hub.Intercept = func(r *http.Request) *Answer {
			if (answer.Status == 200) == strings.HasSuffix(r.URL.Path, "/graphql") && r.Method == "POST" {
				return answer
			}
			return nil
		}
		s.waits(approved, "GH_RATE_LIMITED")
		equal(t, s.delivery(approved).Text("next_attempt_at"), store.Timestamp(s.now.Add(time.Minute)))
	}
	s.hub.Intercept = nil
	s.deliver(approved)
	s.holds("#1 open")
}

func TestAThreadThatIsRefusedForNowIsPostedLater(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	s.fail("T1", "src/T1.sh:2 Quote it")
	s.answerThreads(tooQuickly())
	s.waits(complete1, "GH_RATE_LIMITED")
	s.answerThreads(invalid("commit_id", "is not part of the pull request"))
	equal(t, s.drain(complete1).Text("status"), "retryable")
	s.hub.Intercept = nil
	s.deliver(complete1)
	s.holds("#1 open", "#2 open feature>main", "on #2 src/T1.sh:2 Quote it", "on #2 "+summary1)
}

func TestAFindingWhoseThreadIsRejectedIsPostedWhole(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	var descriptions, findings []string
	for n := range 30 {
		descriptions = append(descriptions, fmt.Sprintf("Finding %d.%s End %d.", n, strings.Repeat(" Long.", 500), n))
		findings = append(findings, " "+descriptions[n])
	}
	findings[0] = "src/T1.sh:2" + findings[0]
	s.fail("T1", append(findings, "src/T1.sh:3 Short, and last")...)
	s.answerThreads(invalid("pull_request_review_thread.path", "diff too large"))
	s.deliver(complete1)
	s.redo(complete1)
	posted := s.comments(2, "<!-- pocket-phase-1-summary")
	equal(t, len(posted), 3)
	contains(t, strings.Join(posted, ""), append(descriptions, "`src/T1.sh:3`", "Short, and last")...)

	s.fail("T1", "src/T1.sh:3 Short, and last")
	s.redo(complete1)
	s.holds("#1 open", "#2 open feature>main", "on #2 "+summary1)
	contains(t, s.comments(2, summary1)[0], "Short, and last")
}
