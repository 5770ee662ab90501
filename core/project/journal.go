package project

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/guide"
	"pocketto/core/jsondoc"
	"pocketto/core/markdown"
	"pocketto/core/store"
	"pocketto/core/world"
)

const (
	recentEntries  = 10
	maxSuggestions = 2
)

// entry is the labelled lines of a learning summary, in lower case and without spaces or emphasis.
type entry map[string]string

var decoration = strings.NewReplacer(" ", "", "\t", "", "\u00a0", "", "*", "", "`", "")

func parseEntry(text string) entry {
	e := entry{}
	for line := range strings.Lines(text) {
		label, value, found := strings.Cut(strings.ToLower(decoration.Replace(markdown.Unlisted(line))), ":")
		if _, seen := e[label]; found && !seen {
			e[label] = strings.TrimRight(value, ".\n")
		}
	}
	return e
}

func (e entry) lists(label, item string) bool {
	return slices.Contains(strings.FieldsFunc(e[label], func(r rune) bool { return r == ',' || r == ';' }), item)
}

// recent reads the newest summaries, newest first.
func recent(w *world.World, dir string) ([]entry, error) {
	files, err := w.List(dir)
	files = slices.DeleteFunc(files, func(file world.Entry) bool {
		return file.Kind != "file" || !isDated(file.Name) || !strings.HasSuffix(file.Name, ".md")
	})
	// Names give the day; within the days that can matter, only the clock gives the order.
	written := map[string]int64{}
	for i, file := range slices.Backward(files) {
		if i < len(files)-recentEntries && file.Name[:dateLength] != files[len(files)-recentEntries].Name[:dateLength] {
			break
		}
		info, _ := w.Stat(world.Join(dir, file.Name))
		written[file.Name] = info.Modified.UnixMilli()
	}
	slices.SortStableFunc(files, func(a, b world.Entry) int {
		return cmp.Or(strings.Compare(b.Name[:dateLength], a.Name[:dateLength]), cmp.Compare(written[b.Name], written[a.Name]))
	})
	var entries []entry
	for _, file := range files[:min(len(files), recentEntries)] {
		raw, _, err := store.ReadBytes(w, world.Join(dir, file.Name))
		if err != nil {
			return nil, err
		}
		entries = append(entries, parseEntry(store.Normalise(raw)))
	}
	return entries, err
}

// suggestLevels adds the changes of level that the journal speaks for. Only
// tasks done at a skill's present level count.
func suggestLevels(w *world.World, dir string, profile *guide.Profile, report *diag.Report) error {
	if report.Data.Set("suggestions", []any{}); !profile.On() {
		return nil
	}
	home, err := homeOf(w, dir)
	if err != nil {
		return err
	}
	entries, err := recent(w, world.Join(home, store.Artifacts, "learning"))
	for _, skill := range profile.Skills() {
		tasks := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.lists("skills", skill.Key+"("+skill.Value+")") })
		streak := func(length int, holds func(entry) bool) bool {
			return len(tasks) >= length && !slices.ContainsFunc(tasks[:length], func(e entry) bool { return !holds(e) })
		}
		reached := func(e entry, rung string) bool { return e.lists("deepesthint", skill.Key+"="+rung) }
		to, why := -1, ""
		switch at := slices.Index(guide.Levels, skill.Value); {
		case streak(3, func(e entry) bool {
			return e["outcome"] == "completed" && (reached(e, "none") || reached(e, "0") || reached(e, "1"))
		}):
			to, why = at+1, "the last three tasks were completed with light hints at most"
		case streak(2, func(e entry) bool { return reached(e, "full") }):
			to, why = at-1, "the last two tasks needed the full explanation"
		}
		if to >= 0 && to < len(guide.Levels) && len(report.Data.List("suggestions")) < maxSuggestions {
			report.Data.Append("suggestions", jsondoc.New("skill", skill.Key, "from", skill.Value, "to", guide.Levels[to], "reason", why))
			report.Text.Line("Suggest %s=%s to the learner: %s.", skill.Key, guide.Levels[to], why)
		}
	}
	return err
}
