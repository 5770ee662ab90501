package adapter

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
)

// OutputLimit bounds an adapter's stdout and stderr together.
const OutputLimit = 1 << 20

const (
	maxProof   = 1024
	maxNotices = 10
	maxWait    = 24 * time.Hour
	// consentCode is how pocketto-pi's adapter says that it waits for a person.
	consentCode = "PUSH_CONSENT_REQUIRED"
)

// Result is what one attempt came to.
type Result struct {
	Status  string          // succeeded, retryable, reconciling or terminal
	Code    string          // empty on success, and when reconciling gave none
	Summary string          // our own words; the journal holds no text of the adapter's
	Cause   string          // the adapter's words, cut short; shown but never stored
	Wait    time.Duration   // set when the adapter waits for something, which costs no attempt
	Proofs  *jsondoc.Object // the proof keys that it sent
	Notices []*jsondoc.Object
}

// Failure is an attempt that may be tried again.
func Failure(code, summary, cause string) Result {
	return Result{Status: journal.Retryable, Code: code, Summary: summary, Cause: clean(cause)}
}

func clean(cause string) string {
	cause = secret.Redact(strings.ToValidUTF8(cause[:min(len(cause), 4096)], "\uFFFD"))
	return diag.Shorten(diag.Printable(strings.TrimSpace(cause)), 500)
}

// Judge reads the outcome of the adapter's process.
func Judge(outcome world.Outcome, eventID string) Result {
	switch {
	case outcome.Ending == world.TimedOut:
		return Failure("ADAPTER_TIMEOUT", "the adapter timed out", outcome.Stderr)
	case outcome.Ending == world.Overflow:
		return Failure("ADAPTER_EXECUTION_FAILED", "the adapter printed more than the limit of 1 MiB", "")
	case !outcome.Succeeded():
		return Failure("ADAPTER_EXIT_NON_ZERO", "the adapter "+outcome.Describe(), outcome.Stderr)
	}
	value, syntax := jsondoc.Parse(store.Normalise(outcome.Stdout))
	if syntax != nil {
		return Failure("ADAPTER_RESPONSE_MALFORMED", "the adapter's answer is not JSON", syntax.Message)
	}
	response, _ := value.(*jsondoc.Object)
	if fault := responseFault(response, eventID); fault != "" {
		return Failure("ADAPTER_RESPONSE_INVALID", "the adapter's answer breaks the protocol", fault)
	}
	return read(response)
}

func onlyKeys(object *jsondoc.Object, keys ...string) bool {
	isOther := func(m jsondoc.Member) bool { return !slices.Contains(keys, m.Key) }
	return object != nil && !slices.ContainsFunc(object.Members, isOther)
}

func responseFault(response *jsondoc.Object, eventID string) string {
	failure := response.Child("error")
	_, retryable := failure.Get("retryable").(bool)
	textOrNull := func(key string) bool {
		_, isText := response.Get(key).(string)
		return isText || response.Get(key) == nil
	}
	switch status := response.Text("status"); {
	case !onlyKeys(response, "event_id", "status", "proof_ref", "proof_hash", "error", "notices", "wait_ms"):
		return "it must be an object with only the protocol's keys"
	case response.Text("event_id") != eventID:
		return "event_id is not that of the event"
	case !slices.Contains([]string{journal.Succeeded, journal.Retryable, journal.Terminal, journal.Reconciling}, status):
		return "status is not one of the four"
	case !textOrNull("proof_ref") || !textOrNull("proof_hash"):
		return "a proof must be a string or null"
	case response.Get("error") == nil:
		return ""
	case status == journal.Succeeded:
		return "a success cannot carry an error"
	case !onlyKeys(failure, "code", "retryable", "message") || !retryable ||
		failure.Text("code") == "" || failure.Text("message") == "":
		return "error must have exactly a code, retryable and a message"
	}
	return ""
}

// read keeps the outcome even where a proof or notice must be dropped, since
// the remote action has happened and would otherwise be repeated.
func read(response *jsondoc.Object) Result {
	failure := response.Child("error")
	r := Result{
		Status: response.Text("status"),
		Code:   failure.Text("code"),
		Cause:  clean(failure.Text("message")),
		Proofs: jsondoc.New(),
	}
	for _, notice := range response.Children("notices") {
		if len(r.Notices) < maxNotices && isNotice(notice) {
			r.Notices = append(r.Notices, notice.Set("message", secret.Redact(notice.Text("message"))))
		}
	}
	for _, key := range []string{"proof_ref", "proof_hash"} {
		if len(response.Text(key)) > maxProof {
			message := key + " is over the limit of 1,024 bytes and was not stored"
			r.Notices = append(r.Notices, jsondoc.New("code", "PROOF_DROPPED", "message", message))
		} else if response.Has(key) {
			r.Proofs.Set(key, response.Get(key))
		}
	}
	if r.Status == journal.Succeeded {
		return r
	}
	answered := r.Status
	if failure != nil && !failure.Bool("retryable") {
		r.Status = journal.Terminal
	}
	r.Summary = "the adapter answered " + answered
	isMalformed := len(r.Code) > 64 || strings.Trim(r.Code, upper+strings.ToLower(upper)+digits+"_.-") != ""
	if isMalformed || r.Code == "" && answered != journal.Reconciling {
		r.Code = fallbackCode(answered, r.Status, failure != nil)
	}
	if ms := response.Int("wait_ms"); r.Status == journal.Retryable && ms > 0 {
		r.Wait = time.Duration(min(ms, int(maxWait.Milliseconds()))) * time.Millisecond
	} else if r.Status == journal.Retryable && r.Code == consentCode {
		r.Wait = time.Second
	}
	return r
}

const (
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

func fallbackCode(answered, status string, sentError bool) string {
	switch {
	case answered == journal.Terminal:
		return "ADAPTER_TERMINAL"
	case !sentError:
		return "ADAPTER_RETRYABLE"
	case answered == journal.Reconciling && status == journal.Terminal:
		return "ADAPTER_RECONCILIATION_LIMIT"
	}
	return "ADAPTER_PROTOCOL_ERROR"
}

func isNotice(notice *jsondoc.Object) bool {
	code, length := notice.Text("code"), len(utf16.Encode([]rune(notice.Text("message"))))
	if len(code) < 3 || len(code) > 64 || length < 1 || length > 500 {
		return false
	}
	isConstant := 'A' <= code[0] && code[0] <= 'Z' && strings.Trim(code, upper+digits+"_") == ""
	return isConstant && onlyKeys(notice, "code", "message")
}
