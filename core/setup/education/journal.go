package education

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/model/read"
	"pocketto/core/setup/document"
)

const recentEntries = 10

// entry is a file of the learning journal.
type entry struct {
	file, date string
	written    int64 // in milliseconds; 0 for one that is too old to matter
}

// recent reads the newest lessons, newest first.
func recent(w *world.World, dir string) ([]Lesson, error) {
	entries, err := newestEntries(w, dir)
	var lessons []Lesson
	for _, e := range entries {
		lesson, err := readLesson(w, e.file)
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, lesson)
	}
	return lessons, err
}

func newestEntries(w *world.World, dir string) ([]entry, error) {
	files, err := w.List(dir)
	var entries []entry
	for _, file := range files {
		date, _ := document.CutDate(file.Name)
		if file.Kind == "file" && date != "" && strings.HasSuffix(file.Name, ".md") {
			entries = append(entries, entry{file: world.Join(dir, file.Name), date: date})
		}
	}
	// Names give the day; within the days that can matter, only the clock gives the order.
	oldest := max(len(entries)-recentEntries, 0)
	for i, e := range entries {
		if e.date >= entries[oldest].date {
			info, _ := w.Stat(e.file)
			entries[i].written = info.Modified.UnixMilli()
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(b.date, a.date), cmp.Compare(b.written, a.written))
	})
	return entries[:min(len(entries), recentEntries)], err
}

// readLesson fails only for the system's reasons: a damaged entry must not hide the profile.
func readLesson(w *world.World, file string) (Lesson, error) {
	entry, err := read.Memory(w, file, guide.Invalid)
	if err == nil {
		return ReadLesson(entry.Document), nil
	}
	damage := diag.Of(err).Lead()
	if damage == nil {
		return Lesson{}, err
	}
	return Lesson{Unreadable: diag.List{damage.AsWarning()}}, nil
}
