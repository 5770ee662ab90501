package mode

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/review"
	"pocketto/core/model/locate"
)

const attributesFile = ".gitattributes"

// Flag is the flag that sets a key.
func Flag(key string) string { return "--" + strings.ReplaceAll(key, "_", "-") }

// NewMode is the result of `mode init`.
type NewMode struct {
	diag.Outcome
	Wrote []string `json:"wrote"`
	Values
}

// Print names the files, and gives the settings.
func (m *NewMode) Print(text *diag.Text) {
	text.Line("Wrote %s.", strings.Join(m.Wrote, " and "))
	m.Values.Print(text)
}

// Init changes the given settings of a memory file, and keeps all else in it.
func Init(w *world.World, typed, name string, given map[string]string) (*NewMode, error) {
	dir, err := findDir(w, typed)
	if err != nil {
		return nil, err
	}
	if name == "" {
		name = decidingFile(w, dir)
	}
	if !slices.Contains(files, name) {
		return nil, diag.Fail(invalid, "%s is not a memory file", diag.Quoted(name)).
			Remedy("write --file %s", strings.Join(files, " or "))
	}
	result := &NewMode{Wrote: []string{name, attributesFile}}
	s, err := readFile(w, world.Join(dir, name), &result.Warnings)
	if err != nil {
		return nil, err
	}
	for _, key := range Keys {
		if value := given[key]; value != "" {
			if refusal := badValue(key, value); refusal != nil {
				return nil, refusal
			}
			s.values[key] = value
		}
	}
	if key := s.missing(); key != "" {
		return nil, diag.Fail(invalid, "%s is required", Flag(key)).
			Remedy("add %s %s", Flag(key), strings.Join(choices(key), " or "))
	}
	if err := needRemote(w, dir); err != nil {
		return nil, err
	}
	if err := unshadowed(w, dir, name); err != nil {
		return nil, err
	}
	attributes, err := store.Read(w, world.Join(dir, attributesFile), invalid)
	if err == nil {
		err = rewrite(w, dir, name, s.source, s.edited(given))
	}
	if err == nil {
		err = rewrite(w, dir, attributesFile, attributes, withLineEndRules(attributes))
	}
	result.Values = s.shown()
	return result, err
}

// decidingFile is the memory file whose block counts, or else the first.
func decidingFile(w *world.World, dir string) string {
	if unshadowed(w, dir, files[0]) != nil {
		return files[1]
	}
	return files[0]
}

func needRemote(w *world.World, dir string) error {
	site, err := locate.At(w, dir)
	if err != nil {
		return err
	}
	if site.Git != nil {
		if outcome, err := site.Git.Attempt(0, "", "remote"); err != nil || outcome.Stdout != "" {
			return err
		}
	}
	return diag.Fail("NO_GIT_REMOTE", "this is not a repository with a remote").In(dir).
		Remedy("git remote add origin <url>")
}

func unshadowed(w *world.World, dir, name string) error {
	own, _ := w.Resolve(world.Join(dir, name))
	// CLAUDE.md is often a link to AGENTS.md.
	if later, _ := w.Resolve(world.Join(dir, files[1])); name == files[1] || own == later {
		return nil
	}
	s, err := readFile(w, world.Join(dir, files[1]), &diag.List{})
	if err == nil && s.values[enabledKey] != "" {
		err = diag.Fail("MODE_FILE_SHADOWED", "this block would hide one in %s", name).At(s.doc.At(s.heading, 0)).
			Remedy("leave out --file, or remove this block")
	}
	return err
}

// edited is the file's text with the given settings in its block.
func (s Settings) edited(given map[string]string) string {
	var lines []string
	if s.end > 0 {
		lines = strings.Split(s.source.Text, "\n")
	}
	var added []string
	for _, key := range Keys {
		switch line, present := s.lines[key]; {
		case given[key] == "":
		case present:
			head, rest, _ := strings.Cut(lines[line], ":")
			old := strings.Fields(strings.ReplaceAll(rest, "#", " "))[0]
			lines[line] = head + ":" + strings.Replace(rest, old, given[key], 1)
		default:
			added = append(added, key+": "+given[key])
		}
	}
	if s.end > 0 {
		return strings.Join(slices.Insert(lines, s.end, added...), "\n")
	}
	return paragraphAfter(s.source, "## "+title+"\n\n```\n"+strings.Join(added, "\n")+"\n```\n")
}

func paragraphAfter(source *store.Source, paragraph string) string {
	if source == nil || strings.TrimSpace(source.Text) == "" {
		return paragraph
	}
	return strings.TrimRight(source.Text, "\n") + "\n\n" + paragraph
}

// ownFiles each hold a slash, which anchors them, so git rewrites no other file of the project.
var ownFiles = []string{
	store.Artifacts + "/plans/**/*.md",
	store.Artifacts + "/plans/*/" + execlog.File,
	store.Artifacts + "/plans/*/" + review.Dir + "/*.json",
	store.Artifacts + "/spec/**/*.md",
	store.Artifacts + "/spec/*/" + journal.File,
	store.Artifacts + "/spec/*/" + journal.MetaFile,
	store.Registration,
}

// withLineEndRules puts the missing rules first, so that the user's own still win.
func withLineEndRules(source *store.Source) string {
	text := cmp.Or(source, &store.Source{}).Text
	present := map[string]bool{}
	for line := range strings.Lines(text) {
		present[strings.Join(strings.Fields(line), " ")] = true
	}
	rules := ""
	for _, pattern := range ownFiles {
		if rule := pattern + " text eol=lf"; !present[rule] {
			rules += rule + "\n"
		}
	}
	if rules == "" {
		return text
	}
	return "# Pocketto's records keep the same bytes on every system.\n" + rules + text
}

// rewrite saves text with the byte order mark and line ends that the file had.
func rewrite(w *world.World, dir, name string, old *store.Source, text string) error {
	if old != nil {
		if old.Text == text {
			return nil
		}
		if strings.Contains(old.Raw, "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if strings.HasPrefix(old.Raw, "\ufeff") {
			text = "\ufeff" + text
		}
	}
	return WriteFile(w, dir, world.Join(dir, name), text)
}

// WriteFile replaces a project's file atomically. It writes through a link, but never outside root.
func WriteFile(w *world.World, root, file, content string) error {
	if resolved, err := w.Resolve(file); err == nil {
		file = resolved
	}
	err := w.MakeDir(world.Parent(file), world.SharedDir)
	if err == nil {
		if inside, _ := store.ReallyWithin(w, root, world.Parent(file)); !inside {
			return diag.Fail("WRITE_FAILED", "a link leads here, outside the project").In(file).
				Remedy("replace the link with the file or folder itself")
		}
		err = w.Replace(file, file+".tmp-"+store.NewID(), content, world.SharedFile, true)
	}
	if err != nil {
		return diag.Fail("WRITE_FAILED", "cannot write this: %v", err).In(file).Because(err).
			Remedy("%s", store.WriteRemedy(err))
	}
	return nil
}
