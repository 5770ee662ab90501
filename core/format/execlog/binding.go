package execlog

import (
	"maps"
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

const (
	bindingKey     = "approved_text"
	textChangesKey = "approved_changes"
	revisionKey    = "packet_revision"
)

// Binding names the texts that the user approved. It is in the log, so it holds in every clone.
type Binding struct {
	Plan, Spec store.Version
	Files      map[string]store.Version // those that hold packets, by path from the plan's folder
	Packets    map[string]string        // the meaning of each, by task
}

// Bound is false for a log that an earlier release started, until it is next written.
func (l *Log) Bound() bool { return l.Header.Child(bindingKey) != nil }

// Binding is empty unless the log is Bound.
func (l *Log) Binding() Binding {
	stored := l.Header.Child(bindingKey)
	binding := Binding{
		Plan:    decodeVersion(stored.Child("plan")),
		Spec:    decodeVersion(stored.Child("spec")),
		Files:   map[string]store.Version{},
		Packets: map[string]string{},
	}
	for _, file := range stored.Children("files") {
		binding.Files[file.Text("path")] = decodeVersion(file)
	}
	for _, packet := range stored.Children("packets") {
		binding.Packets[packet.Text("task")] = packet.Text("meaning")
	}
	return binding
}

// Bind replaces the binding.
func (l *Log) Bind(binding Binding) {
	stored := jsondoc.New("plan", encodeVersion(binding.Plan), "spec", encodeVersion(binding.Spec))
	for _, path := range slices.Sorted(maps.Keys(binding.Files)) {
		stored.Append("files", jsondoc.New("path", path).Merge(encodeVersion(binding.Files[path])))
	}
	for _, id := range slices.Sorted(maps.Keys(binding.Packets)) {
		stored.Append("packets", jsondoc.New("task", id, "meaning", binding.Packets[id]))
	}
	l.Header.Set(bindingKey, stored)
	l.countRevisions()
}

func encodeVersion(version store.Version) *jsondoc.Object {
	return jsondoc.New().SetText("sha256", version.Hash).SetText("meaning", version.Meaning)
}

func decodeVersion(stored *jsondoc.Object) store.Version {
	return store.Version{Hash: stored.Text("sha256"), Meaning: stored.Text("meaning")}
}

// TextChange is a change to the plan or the spec of a plan that has started.
type TextChange struct {
	Date    string   `json:"date"`
	Phase   int      `json:"phase"` // the one that was open
	Plan    bool     `json:"plan"`
	Spec    bool     `json:"spec"`
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Dropped []string `json:"dropped"` // each with its name, which the plan no longer has
}

// Any reports that a text has changed.
func (c TextChange) Any() bool { return c.Plan || c.Spec }

// Summary says in a line what has changed.
func (c TextChange) Summary() string {
	var parts []string
	list := func(verb string, tasks []string) {
		if len(tasks) > 0 {
			parts = append(parts, verb+" "+strings.Join(tasks, ", "))
		}
	}
	list("adds", c.Added)
	list("edits", c.Edited)
	list("drops", c.Dropped)
	if c.Plan && parts == nil {
		parts = append(parts, "edits the plan")
	}
	if c.Spec {
		parts = append(parts, "edits the spec")
	}
	return strings.Join(parts, "; ")
}

// AddTextChange records a change that the user approved. The Bind that follows gives its packets a new revision.
func (l *Log) AddTextChange(change TextChange) { l.Header.Append(textChangesKey, jsondoc.From(change)) }

// countRevisions starts from the list of changes, which outlasts a rebuild of the tasks.
func (l *Log) countRevisions() {
	revisions := map[string]int{}
	for _, change := range l.TextChanges() {
		for _, id := range change.Edited {
			revisions[id]++
		}
	}
	for _, task := range l.Tasks {
		if revisions[task.ID] > 0 {
			task.Set(revisionKey, revisions[task.ID])
		}
	}
}

// TextChanges lists the approved changes, oldest first.
func (l *Log) TextChanges() (changes []TextChange) {
	for _, stored := range l.Header.Children(textChangesKey) {
		changes = append(changes, TextChange{
			Date: stored.Text("date"), Phase: stored.Int("phase"), Plan: stored.Bool("plan"), Spec: stored.Bool("spec"),
			Added: stored.Texts("added"), Edited: stored.Texts("edited"), Dropped: stored.Texts("dropped"),
		})
	}
	return changes
}

// Revision counts the approved changes to the task's packet.
func (t *Task) Revision() int { return t.Int(revisionKey) }

// Stamp marks a test run or a verdict as being of the packet as it now is.
func (t *Task) Stamp(record *jsondoc.Object) *jsondoc.Object {
	if t.Revision() > 0 {
		record.Set(revisionKey, t.Revision())
	}
	return record
}

// RewordedSince reports that the packet has changed since a test run or a verdict.
func (t *Task) RewordedSince(record *jsondoc.Object) bool {
	return record.Int(revisionKey) < t.Revision()
}
