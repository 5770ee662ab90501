package layout

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
)

// Policy says how far a layout on disk may be changed.
type Policy struct {
	SourceChanged bool
	Force         bool            // replace task files that were edited by hand
	Restore       []string        // task files that are not as the user approved them
	Frozen        map[string]bool // phase files that events have hashed
}

// Changes is what it takes to bring the folder in line with a layout.
type Changes struct {
	Incomplete bool // the folder is there, but a file of it is not
	Warnings   diag.List
	Writes     []Write // the index last: it vouches for the rest
	Removals   []string
}

// Write is a file to generate, from the plan's folder, and what it replaces.
type Write struct{ File, Content, Old string }

// Existing is what the generated folder holds now.
type Existing struct {
	HasFolder bool
	Files     map[string]string // the bytes of those of Layout.Files that are there
}

// Files lists what would be written.
func (c *Changes) Files() []string {
	files := make([]string, len(c.Writes))
	for i, w := range c.Writes {
		files[i] = w.File
	}
	return files
}

// Files lists what the layout generates, from the plan's folder.
func (l *Layout) Files() []string {
	var files []string
	for _, phase := range l.Phases {
		for _, task := range phase.Tasks {
			files = append(files, TaskFile(task))
		}
		if phase.File != IndexFile {
			files = append(files, phase.File)
		}
	}
	return append(files, IndexFile)
}

// Compare finds what must change. Files that are still right are left as they are,
// whoever generated them, and so is every file that is not generated.
func (l *Layout) Compare(existing Existing, dir string, previous *Index, policy Policy) *Changes {
	c := &comparison{
		Changes:  &Changes{},
		existing: existing.Files,
		dir:      dir,
		policy:   policy,
		wanted:   map[string]bool{},
	}
	for i, phase := range l.Phases {
		for _, task := range phase.Tasks {
			c.task(task, l.renderTask(task, i))
		}
		if phase.File != IndexFile {
			c.summary(phase.File, l.renderPhase(i), true)
		}
	}
	source := store.Version{Hash: l.Hash}
	if previous.Describes(l.Plan.Source) && previous.Meaning != "" {
		source = previous.Version
	} else {
		source.Meaning = l.Plan.Source.Meaning()
	}
	indexMayStay := !policy.SourceChanged && previous != nil && len(previous.Rows) == len(l.Plan.Tasks)
	c.summary(IndexFile, l.renderIndex(source), indexMayStay)
	if previous != nil {
		for _, row := range previous.Rows {
			for _, file := range []string{row.File, previous.FileOf(row.Phase)} {
				if !c.wanted[file] {
					c.wanted[file] = true
					c.Removals = append(c.Removals, file)
				}
			}
		}
	}
	c.Incomplete = c.Incomplete && existing.HasFolder
	return c.Changes
}

type comparison struct {
	*Changes
	existing map[string]string
	dir      string
	policy   Policy
	wanted   map[string]bool
}

func (c *comparison) task(task *plan.Task, content string) {
	file := TaskFile(task)
	c.wanted[file] = true
	raw, found := c.existing[file]
	if raw == content {
		return
	}
	if !found {
		c.Incomplete = true
		c.Writes = append(c.Writes, Write{file, content, ""})
		return
	}
	if slices.Contains(c.policy.Restore, file) {
		c.Warnings.Add(diag.Warn("layout-edited", "this generated file was edited, and is made again from the plan").
			In(world.Join(c.dir, file)).
			Remedy("if the edit was meant, take it from %s/ and make it in the plan", store.BackupDir))
		c.Writes = append(c.Writes, Write{file, content, raw})
		return
	}
	old, clean := trimLines(store.Normalise(raw)), trimLines(content)
	samePacket := packetOf(old) == packetOf(clean) || store.SameMeaning(packetOf(old), packetOf(clean))
	switch {
	case old == clean, samePacket && !c.policy.SourceChanged && strings.Contains(old, phaseLine(clean)):
		return
	case samePacket && store.SameMeaning(old, clean):
		return
	case samePacket, !c.policy.SourceChanged && strings.HasPrefix(clean, old):
		// Only the header is behind, or a crash cut the file short.
	case c.policy.SourceChanged || c.policy.Force:
	default:
		c.Warnings.Add(diag.Warn("layout-edited", "this generated file differs from the plan, and was kept").
			In(world.Join(c.dir, file)).
			Remedy("make the edit in the plan, or restore the file with `structure --force`"))
		return
	}
	c.Writes = append(c.Writes, Write{file, content, raw})
}

func packetOf(taskFile string) string {
	_, packet, _ := strings.Cut(taskFile, packetHeading)
	return packet
}

func phaseLine(taskFile string) string {
	_, rest, _ := strings.Cut(taskFile, "\n**Phase:**")
	number, _, _ := strings.Cut(rest, "\n")
	return "\n**Phase:**" + number + "\n"
}

func trimLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		out.WriteString(strings.TrimRight(line, " \t\n"))
		out.WriteByte('\n')
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// The lines of an index or phase file that state facts. The rest is prose, in
// which pocketto-pi's differ from ours.
var factPrefixes = []string{
	"# ", "**Date:**", "**Spec:**", "**Total ", "**Original plan:**", "**Contains tasks:**", "- **", "| T",
}

// summary compares the index or a phase file.
func (c *comparison) summary(file, content string, mayStay bool) {
	c.wanted[file] = true
	raw, found := c.existing[file]
	c.Incomplete = c.Incomplete || !found
	if raw == content || found && c.policy.Frozen[file] && file != IndexFile {
		return
	}
	if found && mayStay && (statesFacts(store.Normalise(raw), content) || store.SameMeaning(raw, content)) {
		return
	}
	c.Writes = append(c.Writes, Write{file, content, raw})
}

func statesFacts(old, content string) bool {
	plain := func(line string) string { return markdown.Squeeze(strings.ReplaceAll(markdown.Uncell(line), "`", "")) }
	stated := map[string]bool{}
	for line := range strings.Lines(old) {
		stated[plain(line)] = true
	}
	for line := range strings.Lines(content) {
		isFact := slices.ContainsFunc(factPrefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
		if isFact && !stated[plain(line)] {
			return false
		}
	}
	return true
}
