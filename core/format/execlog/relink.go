package execlog

import "pocketto/core/base/jsondoc"

// Relink says what became of a recorded commit when history was rewritten.
type Relink struct {
	From   string  `json:"from"`
	To     string  `json:"to"`
	For    string  `json:"for"` // the record: a task, a correction or the baseline
	By     Matcher `json:"by"`
	Date   string  `json:"date"`
	Reason string  `json:"reason,omitempty"`

	*FileList // of a task whose commit the user chose

	// The commits after ForkedAt, up to Onto, are new beneath the plan's.
	Onto     string `json:"onto,omitempty"`
	ForkedAt string `json:"forked_at,omitempty"`

	Parts []string `json:"parts,omitempty"` // the earlier commits of a merge that is now flat
}

// Matcher is who matched the two commits of a relink.
type Matcher string

// A commit is matched by the changes that it makes, or else by the user.
const (
	ByPatchID Matcher = "patch-id"
	ByUser    Matcher = "user"
)

// AddRelink appends to the header's list.
func (l *Log) AddRelink(link Relink) { l.Header.Append("relinks", jsondoc.From(link)) }

// LastChosen is the commit that the user last named for any record but one, or empty.
func (l *Log) LastChosen(except string) string {
	last := ""
	for _, link := range l.Relinks() {
		if Matcher(link.Text("by")) == ByUser && link.Text("for") != except {
			last = link.Text("to")
		}
	}
	return last
}
