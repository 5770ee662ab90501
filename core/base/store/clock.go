package store

import (
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// Today is the local date, as state files hold it.
func Today(w *world.World) (string, error) {
	now, err := w.Now()
	return now.Format(time.DateOnly), err
}

// Clock is the time of events and reviews, and its text. POCKETTO_LIFECYCLE_NOW pins it.
func Clock(w *world.World) (time.Time, string, error) {
	pinned := w.Env("POCKETTO_LIFECYCLE_NOW")
	if pinned == "" {
		now, err := w.Now()
		return now, Timestamp(now), err
	}
	if now, ok := ParseTimestamp(pinned); ok {
		return now, pinned, nil
	}
	return time.Time{}, "", diag.Fail("LIFECYCLE_BAD_CLOCK",
		"POCKETTO_LIFECYCLE_NOW is %s, which is no timestamp", diag.Quoted(pinned)).
		Remedy("unset it, or write it like 2026-03-02T09:00:00.000Z")
}

// Timestamp is an instant in UTC, to the millisecond.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// ParseTimestamp reads an ISO 8601 instant or date.
func ParseTimestamp(text string) (time.Time, bool) {
	if len(text) == len(time.DateOnly) {
		text += "T00:00:00Z"
	}
	t, err := time.Parse(time.RFC3339, text)
	return t, err == nil
}
