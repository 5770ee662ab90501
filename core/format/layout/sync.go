package layout

import (
	"path"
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
	Frozen        map[string]bool // phase files that events have hashed
}

// Changes is what it takes to bring the folder in line with a layout.
type Changes struct {
	Incomplete bool     // the folder is there, but a file of it is not
	Reworded   []string // the tasks whose packet changes
	Warnings   diag.List
	writes     []write // the index last: it vouches for the rest
	removals   []string
}

type write struct{ file, content, old string }

// Files lists what would be written.
func (c *Changes) Files() []string {
	files := make([]string, len(c.writes))
	for i, w := range c.writes {
		files[i] = w.file
	}
	return files
}

// Compare reads the folder. Files that are still right are left as they are,
// whoever generated them, and so is every file that is not generated.
func (l *Layout) Compare(w *world.World, dir string, previous *Index, policy Policy) (*Changes, error) {
	folder, err := w.Stat(world.Join(dir, Dir))
	if err != nil {
		return nil, err
	}
	c := &comparison{Changes: &Changes{}, exists: folder.Exists(), w: w, dir: dir, policy: policy, wanted: map[string]bool{}, former: map[string]string{}}
	if previous != nil {
		for _, row := range previous.Rows {
			c.former[row.ID] = row.File
		}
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
	c.summary(IndexFile, l.renderIndex(source), !policy.SourceChanged && previous != nil && len(previous.Rows) == len(l.Plan.Tasks))
	if previous != nil {
		for _, row := range previous.Rows {
			for _, file := range []string{row.File, previous.FileOf(row.Phase)} {
				if !c.wanted[file] {
					c.wanted[file], c.removals = true, append(c.removals, file)
				}
			}
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	c.Incomplete = c.Incomplete && c.exists
	return c.Changes, nil
}

type comparison struct {
	*Changes
	w      *world.World
	dir    string
	exists bool // the generated folder
	policy Policy
	wanted map[string]bool
	former map[string]string // task files by id, before any renaming
	err    error
}

func (c *comparison) read(file string) (raw string, found bool) {
	if !c.exists {
		return "", false
	}
	raw, found, err := store.ReadBytes(c.w, world.Join(c.dir, file))
	if c.err == nil {
		c.err = err
	}
	return raw, found
}

func (c *comparison) task(task *plan.Task, content string) {
	file := TaskFile(task)
	c.wanted[file] = true
	raw, found := c.read(file)
	if raw == content {
		return
	}
	if !found {
		if c.former[task.ID] != "" && c.former[task.ID] != file {
			c.Reworded = append(c.Reworded, task.ID)
		}
		c.Incomplete, c.writes = true, append(c.writes, write{file, content, ""})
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
		c.Reworded = append(c.Reworded, task.ID)
	default:
		c.Warnings.Add(diag.Warn("layout-edited", "this generated file differs from the plan, and was kept").In(world.Join(c.dir, file)).
			Remedy("make the edit in the plan, or restore the file with `structure --force`"))
		return
	}
	c.writes = append(c.writes, write{file, content, raw})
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
var factPrefixes = []string{"# ", "**Date:**", "**Spec:**", "**Total ", "**Original plan:**", "**Contains tasks:**", "- **", "| T"}

// summary compares the index or a phase file.
func (c *comparison) summary(file, content string, mayStay bool) {
	c.wanted[file] = true
	raw, found := c.read(file)
	c.Incomplete = c.Incomplete || !found
	if raw == content || found && c.policy.Frozen[file] && file != IndexFile {
		return
	}
	if found && mayStay && (statesFacts(store.Normalise(raw), content) || store.SameMeaning(raw, content)) {
		return
	}
	c.writes = append(c.writes, write{file, content, raw})
}

func statesFacts(old, content string) bool {
	plain := func(line string) string { return markdown.Squeeze(strings.ReplaceAll(markdown.Uncell(line), "`", "")) }
	stated := map[string]bool{}
	for line := range strings.Lines(old) {
		stated[plain(line)] = true
	}
	for line := range strings.Lines(content) {
		if slices.ContainsFunc(factPrefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) }) && !stated[plain(line)] {
			return false
		}
	}
	return true
}

// Apply makes the changes and returns the backups of what it replaced. Commit
// runs just before the index is written, so that a crash is seen as a change
// that is still to be made.
func (c *Changes) Apply(folder *store.Folder, commit func() error) (backups []string, err error) {
	keep := func(backup string, err error) error {
		if backup != "" {
			backups = append(backups, backup)
		}
		return err
	}
	for _, file := range c.removals {
		if err := keep(folder.Retire(file)); err != nil {
			return nil, err
		}
	}
	for _, w := range c.writes {
		if w.old != "" {
			if err := keep(folder.Backup(w.file, w.old)); err != nil {
				return nil, err
			}
		}
		switch {
		case w.file == IndexFile:
			if err := commit(); err != nil {
				return nil, err
			}
			return backups, folder.Write(w.file, w.content)
		case path.Dir(w.file) == TasksDir:
			err = folder.WriteDerived(w.file, w.content)
		default:
			err = folder.Write(w.file, w.content)
		}
		if err != nil {
			return nil, err
		}
	}
	return backups, commit()
}
