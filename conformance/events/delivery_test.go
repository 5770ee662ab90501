package events

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pocketto/conformance/story"
	"pocketto/core/base/world"
	"pocketto/host"
)

const claimFile = spec + "/.lifecycle.lock"

func TestTheAdapterGetsAPrivateCopyOfTheClaimedEvent(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(`cp "$1" ../event; { pwd; ls -l "$1"; shift; echo "$@"; } >../seen; ` + answer(`"status":"succeeded","proof_ref":"example:1"`))
	p.want(p.In(spec).Must("lifecycle", "drain", "."), "deliveries.0.status", "succeeded", "deliveries.0.deferred", "false")
	p.want(p.file("../event"), "type", "spec-approved", "delivery.status", "claimed", "delivery.attempts", "1")
	p.says(p.Read("../seen"), p.Dir+"\n-rw-------", "\n--json --contract 3\n")
	p.journal("events.0.delivery", `{"status":"succeeded","attempts":1,"error":null,"next_attempt_at":null,"manual_resolution":false,"proof_ref":"example:1"}`)
	p.equal(len(story.ReadTree(t, p.Path("../tmp"))), 0)
}

func TestFailuresBackOffAndEndWithTheAdaptersLastCode(t *testing.T) {
	for _, status := range []string{"retryable", "reconciling"} {
		t.Run(status, func(t *testing.T) {
			p := open(t, story.InReview)
			p.adapter(answer(`"status":"` + status + `","error":{"code":"RATE_LIMIT","retryable":true,"message":"slow down"}`))
			for _, due := range []string{"09:00:01", "09:00:06", "09:00:36", "09:02:36", "09:12:36"} {
				p.want(p.Must(drain...), "deliveries.#", "1", "deliveries.0.status", status, "deliveries.0.next_attempt_at", "2026-03-02T"+due+".000Z")
				p.want(p.Must(drain...), "deliveries.0.reason", "retry-backoff")
				p.clock(due)
			}
			p.want(p.Must(drain...), "deliveries.0.status", "terminal", "deliveries.0.error.code", "RATE_LIMIT", "deliveries.0.error.retryable", "false")
			p.equal(p.calls(), "[r1 r1 r1 r1 r1 r1]")
		})
	}
}

func TestWaitingCostsNoAttempt(t *testing.T) {
	for name, members := range map[string]string{
		"wait_ms": `"wait_ms":1000`,
		"consent": `"error":{"code":"PUSH_CONSENT_REQUIRED","retryable":true,"message":"ask first"}`,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, story.Approved)
			p.adapter(answer(`"status":"retryable",` + members))
			for second := range "1234567" {
				p.clock("09:00:0" + string(rune('0'+second)))
				p.Must(drain...)
			}
			p.equal(len(p.calls()), 7)
			p.journal("events.0.delivery.status", "retryable", "events.0.delivery.attempts", "0", "events.0.delivery.next_attempt_at", "2026-03-02T09:00:07.000Z")
		})
	}
}

func TestEachAnswerIsJudgedByTheProtocol(t *testing.T) {
	failure := func(status, code, retryable string) string {
		return answer(`"status":"` + status + `","error":{"code":"` + code + `","retryable":` + retryable + `,"message":"m"}`)
	}
	for name, c := range map[string]struct{ script, status, code string }{
		"silence":             {"true", "retryable", "ADAPTER_RESPONSE_MALFORMED"},
		"an array":            {"echo []", "retryable", "ADAPTER_RESPONSE_INVALID"},
		"another event":       {"id=other; " + story.Succeed, "retryable", "ADAPTER_RESPONSE_INVALID"},
		"an unknown key":      {answer(`"status":"succeeded","ok":true`), "retryable", "ADAPTER_RESPONSE_INVALID"},
		"a failed success":    {failure("succeeded", "X", "true"), "retryable", "ADAPTER_RESPONSE_INVALID"},
		"a success, exit 1":   {story.Succeed + "; exit 1", "retryable", "ADAPTER_EXIT_NON_ZERO"},
		"a signal":            {"kill -9 $$", "retryable", "ADAPTER_EXIT_NON_ZERO"},
		"a bare retryable":    {answer(`"status":"retryable"`), "retryable", "ADAPTER_RETRYABLE"},
		"a bare reconciling":  {answer(`"status":"reconciling"`), "reconciling", "null"},
		"a bare terminal":     {answer(`"status":"terminal"`), "terminal", "ADAPTER_TERMINAL"},
		"no retry":            {failure("retryable", "GONE", "false"), "terminal", "GONE"},
		"a bad code":          {failure("retryable", "a b", "true"), "retryable", "ADAPTER_PROTOCOL_ERROR"},
		"no reconciling more": {failure("reconciling", "a b", "false"), "terminal", "ADAPTER_RECONCILIATION_LIMIT"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, story.Approved)
			p.adapter(c.script)
			p.Must(drain...)
			p.journal("events.0.delivery.status", c.status, "events.0.delivery.error.code", c.code)
		})
	}
}

func TestTheCauseIsShownShortAndHarmlessButNeverStored(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(`printf 'token \033[2Jexpired\n%09000d' 0 >&2; exit 1`)
	text := p.text(drain...)
	p.says(text, "ADAPTER_EXIT_NON_ZERO", "cause: token", "expired")
	p.equal(len(text) < 1000 && !strings.Contains(text, "\033") && !strings.Contains(p.Read(story.Journal), "token"), true)
}

func TestAHugeProofOrABadNoticeDoesNotVoidASuccess(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(answer(`"status":"succeeded","proof_ref":"` + strings.Repeat("x", 70_000) + `","proof_hash":"h",` +
		`"notices":[{"code":"bad","message":"m"},7,{"code":"PR_CREATED","message":"Opened."}]`))
	text := p.text(drain...)
	p.says(text, "PR_CREATED: Opened.", "PROOF_DROPPED")
	p.equal(strings.Contains(text, "bad"), false)
	p.journal("events.0.delivery.status", "succeeded", "events.0.delivery.proof_ref", "null", "events.0.delivery.proof_hash", "h")
}

func TestAFaultySetUpHoldsEventsUntouched(t *testing.T) {
	for code, change := range map[string][2]string{
		"ADAPTER_REGISTRATION_MALFORMED": {"{", ""},
		"ADAPTER_REGISTRATION_INVALID":   {"60000", "0"},
		"ADAPTER_CONTRACT_MISMATCH":      {`_contract": 2`, `_contract": 1`},
		"ADAPTER_PROGRAM_MISSING":        {`"sh"`, `"./gone"`},
		"ADAPTER_EVENT_UNSUPPORTED":      {`"spec-approved", `, ""},
	} {
		t.Run(code, func(t *testing.T) {
			p := open(t, story.Approved)
			story.Register(p.Project, story.Succeed)
			p.replace(story.Registration, change[0], change[1])
			p.Run("lifecycle", "trust")
			p.unchangedBy(func() {
				p.want(p.Must(drain...), "deliveries.0.reason", "adapter-unavailable", "deliveries.0.error.code", code, "warnings.0.code", code)
			})
		})
	}
}

func TestATerminalEventIsReportedByEveryDrainEvenWhenItIsTheLast(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(answer(`"status":"terminal"`))
	for range 2 {
		p.says(p.text(drain...), "ADAPTER_TERMINAL", "lifecycle retry", "lifecycle skip")
	}
	p.equal(p.calls(), "[r1]")
}

func TestAMissingRevisionBlocksWhatFollows(t *testing.T) {
	p := open(t, story.InReview)
	p.adapter(story.Succeed)
	p.replace(story.Journal, `"revision": 2`, `"revision": 3`)
	p.replace(story.Journal, `"revision": 2`, `"revision": 3`)
	p.replace(story.Journal, ":r2", ":r3")
	p.want(p.Must(drain...), "deliveries.1.blocked_by_gap", "true", "gaps.0.missing_predecessor", "2")
	p.equal(p.calls(), "[r1]")
}

func (p project) interrupt(attempts string) {
	p.replace(story.Journal, `"pending"`, `"claimed"`)
	p.replace(story.Journal, `"attempts": 0`, `"attempts": `+attempts)
}

func TestACrashInTheLastAttemptLeadsToNoSeventh(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(story.Succeed)
	p.interrupt("6")
	p.Must(drain...)
	p.journal("events.0.delivery.status", "terminal", "events.0.delivery.error.attempts", "6")
	p.equal(p.calls(), "[]")
}

func TestAnInterruptedEventCanBeSkippedOnceItsLeaseIsOver(t *testing.T) {
	p := open(t, story.Approved)
	p.interrupt("1")
	p.Write(claimFile, `{"lease_expires_at":"2026-03-02T09:01:00.000Z"}`)
	p.refused("LIFECYCLE_BAD_STATE", "lifecycle", "skip", spec, "r1")
	p.clock("09:01:00")
	p.want(p.Must("lifecycle", "skip", spec, "r1"), "status", "skipped")
	p.equal(p.exists(claimFile), false)
}

func TestAnUnreadableOrImplausibleClaimExpiresByAge(t *testing.T) {
	for name, claim := range map[string]string{"empty": "", "far off": `{"lease_expires_at":"2999-01-01T00:00:00.000Z"}`} {
		t.Run(name, func(t *testing.T) {
			p := open(t, story.Approved)
			p.adapter(story.Succeed)
			p.Write(claimFile, claim)
			p.want(p.Must(drain...), "deliveries.0.reason", "claim-held")
			p.check(os.Chtimes(p.Path(claimFile), time.Time{}, time.Now().Add(-time.Hour)))
			p.want(p.Must(drain...), "deliveries.0.status", "succeeded")
			p.equal(p.exists(claimFile), false)
		})
	}
}

func TestAnExpiredClaimIsClearedEvenWhenNothingCanBeTried(t *testing.T) {
	p := open(t, story.Approved)
	p.Write(claimFile, `{"lease_expires_at":"2026-03-02T08:00:00.000Z"}`)
	p.want(p.Must(drain...), "deliveries.0.error.code", "ADAPTER_NOT_REGISTERED", "warnings.#", "0")
	p.equal(p.exists(claimFile), false)
}

// slowDrain lets something else happen while its adapter runs, which then fails.
func (p project) slowDrain(meanwhile func()) {
	p.fails("", p.through(func(call []string) []string {
		if call[0] != "run" || !slices.Contains(call, "--contract") {
			return nil
		}
		meanwhile()
		return []string{"", "exited", "1", "", ""}
	}, drain...))
}

func TestASecondDrainWaitsForTheLeaseAndALateFailureCannotUndoItsSuccess(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(story.Succeed)
	p.slowDrain(func() {
		p.clock("09:01:29")
		p.want(p.Must(drain...), "deliveries.0.reason", "claim-held")
		p.clock("09:01:30")
		p.want(p.Must(drain...), "deliveries.0.status", "succeeded")
	})
	p.journal("events.0.delivery.status", "succeeded", "events.0.delivery.attempts", "2")
}

func TestALateFailureLeavesAnotherDrainsAttemptOfTheSameNumber(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(story.Succeed)
	p.slowDrain(func() { p.Write(claimFile, `{"owner_id":"other","lease_expires_at":"2026-03-02T09:01:00.000Z"}`) })
	p.journal("events.0.delivery.status", "claimed")
}

func TestADrainWaitsForABusyJournal(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(story.Succeed)
	p.Write(specGuard, owner(deadID, os.Getpid(), ""))
	result := p.through(func(call []string) []string {
		if call[0] == "sleep" {
			p.remove(specGuard)
		}
		return nil
	}, drain...)
	p.want(result.Data, "deliveries.0.status", "succeeded")
}

func TestADrainThatFailsReportsWhatItDelivered(t *testing.T) {
	p := open(t, story.InReview)
	p.adapter(story.Succeed)
	writes := 0
	result := p.through(func(call []string) []string {
		if call[0] == "replace" && strings.HasSuffix(call[1], "/lifecycle.json") {
			if writes++; writes == 3 {
				return []string{"no-space", ""}
			}
		}
		return nil
	}, drain...)
	p.want(result.Error, "code", "LIFECYCLE_PERSISTENCE", "details.deliveries.0.status", "succeeded")
}

func TestEventsStayDeliveredOnAnOlderBranch(t *testing.T) {
	p := open(t, story.HandedOff)
	p.adapter(story.Succeed)
	p.Must(drain...)
	p.Git("commit", "--quiet", "--all", "-m", "Delivered")
	p.Git("switch", "--quiet", story.Branch1)
	p.journal("events.2.delivery.status", "pending")
	p.want(p.Must("lifecycle", "status", spec), "undelivered", "0")
	p.refused("LIFECYCLE_BAD_STATE", "lifecycle", "skip", spec, "r3")
	p.Must(drain...)
	p.journal("events.2.delivery.status", "succeeded")
	p.equal(p.calls(), "[r1 r2 r3]")
}

func TestTheSuggestedDrainNamesTheRunningProgram(t *testing.T) {
	p := open(t, story.Approved)
	story.Register(p.Project, story.Succeed)
	result := p.Call(host.Request{Args: append([]string{"--json"}, approve...), Program: "/opt/it's/pocketto"}, nil)
	p.want(result.Data, "next_actions.0.command", `'/opt/it'\''s/pocketto' lifecycle drain '`+p.Path(spec)+`' --json --contract 3`)
}

func TestAnUnusableClockIsRefused(t *testing.T) {
	p := open(t, story.Approved)
	story.SetClock(p.Project, "soon")
	p.refused("LIFECYCLE_BAD_CLOCK", drain...)
}

func TestAnAbortedDrainLeavesNoClaim(t *testing.T) {
	p := open(t, story.Approved)
	p.adapter(story.Succeed)
	p.fails("ABORTED", p.through(failing("run", "", string(world.Aborted)), drain...))
	p.want(p.Must(drain...), "deliveries.0.status", "succeeded")
}
