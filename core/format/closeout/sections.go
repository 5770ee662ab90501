// Package closeout is the format of closeout.md, a plan's append-only account.
package closeout

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/format/review"
)

// File is the closeout's name in a plan's folder.
const File = "closeout.md"

// PlanKey marks the last section; a phase's is marked by the phase's key.
const PlanKey = "plan-closed"

const markerPrefix = "<!-- pocket-closeout:"

func marker(key string) string { return markerPrefix + key + " -->" }

// SnapshotFile is where a handoff copies a phase's section.
func SnapshotFile(phaseKey string) string { return review.Dir + "/closeout-" + phaseKey + ".md" }

// Closeout is the file as read; it may not exist yet.
type Closeout struct {
	raw     string
	doc     *markdown.Document
	markers []int // lines
}

// Decode is the closeout in a file's bytes. A missing file has none.
func Decode(path, raw string) (*Closeout, error) {
	source, err := store.Decode(path, raw, "CLOSEOUT_UNREADABLE")
	if err != nil {
		return nil, err
	}
	doc, err := markdown.Parse(source.Path, source.Text)
	if err != nil {
		return nil, err
	}
	c := &Closeout{raw: source.Raw, doc: doc}
	for i, line := range doc.Lines {
		if line.Kind != markdown.Fenced && strings.HasPrefix(strings.TrimSpace(line.Text), markerPrefix) {
			c.markers = append(c.markers, i)
		}
	}
	return c, nil
}

// Raw is the file's bytes.
func (c *Closeout) Raw() string { return c.raw }

// find lists the positions in markers of a key's marker.
func (c *Closeout) find(key string) []int {
	var found []int
	for i, line := range c.markers {
		if text := strings.TrimSpace(c.doc.Lines[line].Text); text == marker(key) || key == PlanKey && text == marker("plan") {
			found = append(found, i)
		}
	}
	return found
}

// Has reports whether a section was written.
func (c *Closeout) Has(key string) bool { return c.find(key) != nil }

// Section is a phase's section from its marker on, which later appends do not change.
func (c *Closeout) Section(key string) (string, *diag.Finding) {
	found := c.find(key)
	if len(found) == 0 {
		return "", diag.Fail("HANDOFF_CLOSEOUT_MISSING", "the closeout has no section marked `%s`", marker(key)).
			In(c.doc.File)
	}
	first, end := c.markers[found[0]], len(c.doc.Lines)
	if len(found) > 1 {
		return "", diag.Fail("HANDOFF_CLOSEOUT_MISSING", "the marker of %s appears twice", key).
			At(c.doc.At(c.markers[found[1]], 0)).
			See(c.doc.At(first, 0), "first here").Remedy("remove one, or put it in a code fence")
	}
	if found[0]+1 < len(c.markers) {
		end = c.endBefore(c.markers[found[0]+1], key)
	}
	return strings.TrimRight(c.doc.Between(first, end), " \t\n") + "\n", nil
}

// endBefore leaves out the heading and rule that introduce the next section,
// where no end marker says how far this one goes.
func (c *Closeout) endBefore(next int, key string) int {
	lines := c.doc.Lines
	if strings.TrimSpace(lines[next].Text) == marker("end-"+key) {
		return next
	}
	end, below := next, next+1
	skipBlank := func() {
		for strings.TrimSpace(lines[end-1].Text) == "" {
			end--
		}
	}
	for below < len(lines) && strings.TrimSpace(lines[below].Text) == "" {
		below++
	}
	skipBlank()
	ownHeading := below < len(lines) && strings.HasPrefix(lines[below].Text, "## ")
	if !ownHeading && lines[end-1].Kind == markdown.Heading {
		end--
		skipBlank()
	}
	if strings.TrimSpace(lines[end-1].Text) == "---" {
		end--
	}
	return end
}

// SameSection compares two copies of a section, however they were saved or formatted.
func SameSection(a, b string) bool {
	bare := func(section string) string {
		lines := strings.Split(store.Normalise(section), "\n")
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], " \t")
		}
		return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(strings.Join(lines, "\n")), "\n---"))
	}
	return bare(a) == bare(b) || store.SameMeaning(bare(a), bare(b))
}

// With is the closeout with a section appended, after the preamble if the file is new.
func (c *Closeout) With(preamble, heading, key, body string) (*Closeout, error) {
	added := "\n## " + heading + "\n" + marker(key) + "\n\n" + body
	if key != PlanKey {
		added += "\n" + marker("end-"+key) + "\n"
	}
	switch last := len(c.doc.Lines) - 1; {
	case strings.TrimSpace(c.doc.Text) == "":
		added = preamble + added
	case c.doc.Lines[last].Open:
		return nil, diag.Fail("CLOSEOUT_UNREADABLE", "this block is never closed, and would swallow the next section").
			At(c.doc.At(c.doc.Lines[last].Opener, 0)).Remedy("close it")
	case !strings.HasSuffix(c.doc.Text, "\n"):
		added = "\n" + added
	}
	if strings.Contains(c.raw, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return Decode(c.doc.File, c.raw+added)
}
