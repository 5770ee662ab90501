package execlog

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

const (
	unparseable = "LOG_JSON_UNPARSEABLE"
	recovery    = "recover the last good version from git " +
		"(in its folder, `git log -- log.json`, then `git checkout <commit> -- log.json`),\n" +
		"or, if no phase has closed, discard the progress with `structure --reset`"
)

// Decode is the log in a file's bytes, of any pipeline.
func Decode(path, raw string) (*Log, error) {
	document, err := store.DecodeJSON(path, raw, unparseable, recovery)
	if err != nil {
		return nil, err
	}
	log := view(document)
	if log.Header == nil {
		return nil, log.misshapen(log.Object, "header", "an object")
	}
	return log, nil
}

// Parse is the log that some text holds, or nil when that is no log of ours.
func Parse(content string) *Log {
	source := &store.Source{Path: File, Raw: content, Text: store.Normalise(content)}
	document, _ := store.ParseJSON(source, unparseable, recovery)
	if document == nil || document.Child("header") == nil {
		return nil
	}
	return view(document)
}

// Generation is the pipeline marker, or 0 without a usable one.
func (l *Log) Generation() int { return l.Header.Int("pipeline") }

// Current refuses a log that our rules do not govern or that is misshapen.
func (l *Log) Current() *diag.Finding {
	generation, marked := l.Header.Integer("pipeline")
	place := l.Where(l.Header, "pipeline")
	if generation > Pipeline {
		return diag.Fail("PIPELINE_TOO_NEW", "this log is of pipeline %d, and this release knows %d", generation, Pipeline).
			At(place).
			Remedy("update Pocketto")
	}
	if text := l.Header.Text("pipeline"); text != "" {
		return diag.Fail("PIPELINE_TOO_OLD",
			"the pipeline marker is the string %s, so no release that writes pipeline %d made this log",
			diag.Quoted(text), Pipeline).
			At(place).Remedy("%s", l.outdated("2.4.4"))
	}
	if generation < Pipeline {
		release := "2.4.4"
		if marked {
			release = "3.1.3"
		}
		return diag.Fail("PIPELINE_TOO_OLD", "this log is from before pipeline %d", Pipeline).At(place).
			Remedy("%s", l.outdated(release))
	}
	return l.Shape()
}

// outdated is what can be done with a log that an older release wrote.
func (l *Log) outdated(release string) string {
	if l.Status() == Done || l.Status() == Abandoned {
		return "this plan is over; put further work in a new one"
	}
	return "finish the plan with pocketto-pi " + release +
		", give it up with `abandon`, or start over with `structure --reset`"
}

// Shape refuses a document that is not a log.
func (l *Log) Shape() *diag.Finding {
	var first *diag.Finding
	need := func(ok bool, object *jsondoc.Object, key, what string) {
		if !ok && first == nil {
			first = l.misshapen(object, key, what)
		}
	}
	objects := func(object *jsondoc.Object, key string) {
		allObjects := object.IsList(key) && len(object.List(key)) == len(object.Children(key))
		need(object.Get(key) == nil || allObjects, object, key, "an array of objects")
	}
	optionalText := func(object *jsondoc.Object, key string) {
		_, isText := object.Get(key).(string)
		need(isText || object.Get(key) == nil, object, key, "a string")
	}
	status := func(object *jsondoc.Object, allowed ...string) {
		isAllowed := slices.Contains(allowed, strings.ToUpper(object.Text("status")))
		need(isAllowed, object, "status", "one of "+strings.Join(allowed, ", "))
	}
	status(l.Header, InProgress, Done, Abandoned)
	optionalText(l.Header, "baseline_sha")
	objects(l.Header, "relinks")
	objects(l.Object, "phases")
	need(len(l.Phases) > 0, l.Object, "phases", "an array of at least one phase")
	previous := 0
	for _, phase := range l.Phases {
		need(phase.Order() > previous, phase.Object, "order", "a whole number above that of the phase before")
		previous = phase.Order()
		need(store.IsLocal(phase.File()), phase.Object, "file", "a path inside the plan's folder")
		status(phase.Object, Statuses...)
		objects(phase.Object, "tasks")
		objects(phase.Object, "corrections")
		for _, entry := range phase.Children("tasks") {
			task := l.Task(entry.Text("id"))
			need(task != nil && plan.IsID(task.ID), entry, "id", "T and a number")
			status(entry, Statuses...)
			need(task == nil || task.Object == entry || entry.Text("status") == Waiting, entry, "id", "an id that no other task has")
			optionalText(entry, "done_sha")
			if !entry.IsList("depends") {
				optionalText(entry, "depends")
			}
			need(entry.Get("file") == nil || store.IsLocal(entry.Text("file")), entry, "file", "a path inside the plan's folder")
		}
		for _, correction := range phase.Corrections {
			need(correction.Commit() != "", correction.Object, "sha", "a commit id")
		}
	}
	return first
}

func (l *Log) misshapen(object *jsondoc.Object, key, what string) *diag.Finding {
	return diag.Fail(unparseable, "this is not a log: %q must be %s", key, what).Named("log-shape").
		At(l.Where(object, key)).
		Remedy(recovery)
}
