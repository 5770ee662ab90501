package delivery

import (
	"slices"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delegate"
	"pocketto/core/format/adapter"
	"pocketto/core/format/journal"
)

// backoff is the delay after each failed attempt but the last.
var backoff = []time.Duration{time.Second, 5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute}

const maxAttempts = 6

// begin counts an attempt before it is made, so that a crash counts too. It
// ends the event instead when none is left.
func begin(event *journal.Event) bool {
	attempts := recordOf(event).attempts
	if attempts >= maxAttempts {
		finish(event, adapter.Failure("ADAPTER_INTERRUPTED", "the last attempt was interrupted", ""), time.Time{})
		return false
	}
	restart(event, journal.Claimed, attempts+1)
	return true
}

// finish writes how an attempt ended, and when the next is due.
func finish(event *journal.Event, result adapter.Result, now time.Time) {
	delivery := event.Delivery()
	attempts := min(max(recordOf(event).attempts, 1), maxAttempts)
	var failure, next any
	switch {
	case result.Status == journal.Succeeded || result.Status == journal.Terminal:
	case result.Wait > 0:
		delivery.Set("attempts", attempts-1)
		next = store.Timestamp(now.Add(result.Wait))
	case attempts < maxAttempts:
		next = store.Timestamp(now.Add(backoff[attempts-1]))
	default:
		result.Status, result.Summary = journal.Terminal, "all six attempts failed; the last time, "+result.Summary
		if result.Code == "" {
			result.Code = "MAX_ADAPTER_ATTEMPTS_EXCEEDED"
		}
	}
	forGood := result.Status == journal.Terminal
	if result.Code != "" {
		failure = jsondoc.From(Failure{result.Code, !forGood, result.Summary, attempts})
	}
	delivery.Set("status", result.Status, "error", failure, "next_attempt_at", next, "manual_resolution", forGood)
	delivery.Merge(result.Proofs)
}

// run starts the adapter on a private copy of the event. Only an abort is an error.
func (d *drain) run(event *journal.Event) (adapter.Result, error) {
	dir := world.Join(TemporaryDir(d.W), "pocketto-lifecycle-event-"+store.NewID())
	file := world.Join(dir, "event.json")
	defer func() {
		_ = d.W.Remove(file)
		_ = d.W.Remove(dir)
	}()
	var outcome world.Outcome
	err := store.WritePrivate(d.W, file, jsondoc.Compact(event.Object)+"\n")
	if err == nil {
		outcome, err = d.start(file, "--json", "--contract", "3")
	}
	switch refusal := diag.Of(err).Lead(); {
	case world.Is(err, world.Aborted):
		return adapter.Result{}, err
	case refusal != nil && refusal.Code == delegate.Unavailable:
		absent := adapter.Failure(refusal.Code, "the Enterprise module is not available", refusal.Message)
		absent.Wait = time.Millisecond
		return absent, nil
	case err != nil:
		return adapter.Failure("ADAPTER_EXECUTION_FAILED", "the adapter could not be started", err.Error()), nil
	}
	return adapter.Judge(outcome, event.ID()), nil
}

func (d *drain) start(args ...string) (world.Outcome, error) {
	if adapter.IsEnterprise(d.adapter.argv) {
		// It is also told the spec's folder, which an event does not name.
		return delegate.Run(d.W, d.Root, d.adapter.Timeout, append([]string{adapter.Reserved, d.Dir}, args...)...)
	}
	return d.W.Run(world.Program{
		Argv: slices.Concat(d.adapter.argv, args), Dir: d.Root, Timeout: d.adapter.Timeout, Limit: adapter.OutputLimit,
	})
}

// TemporaryDir is the system's folder for temporary files.
func TemporaryDir(w *world.World) string {
	for _, name := range []string{"TMPDIR", "TEMP", "TMP"} {
		if dir := w.Slashed(w.Env(name)); world.IsAbs(dir) {
			return w.Abs(dir)
		}
	}
	return w.Abs("/tmp")
}
