package education

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/guide"
	"pocketto/core/setup/document"
)

const recentEntries = 10

// recent reads the newest summaries, newest first.
func recent(w *world.World, dir string) ([]Lesson, error) {
	files, err := w.List(dir)
	files = slices.DeleteFunc(files, func(file world.Entry) bool {
		return file.Kind != "file" || !document.IsDated(file.Name) || !strings.HasSuffix(file.Name, ".md")
	})
	// Names give the day; within the days that can matter, only the clock gives the order.
	written := map[string]int64{}
	for i, file := range slices.Backward(files) {
		if i < len(files)-recentEntries && file.Name[:document.DateLength] != files[len(files)-recentEntries].Name[:document.DateLength] {
			break
		}
		info, _ := w.Stat(world.Join(dir, file.Name))
		written[file.Name] = info.Modified.UnixMilli()
	}
	slices.SortStableFunc(files, func(a, b world.Entry) int {
		return cmp.Or(strings.Compare(b.Name[:document.DateLength], a.Name[:document.DateLength]), cmp.Compare(written[b.Name], written[a.Name]))
	})
	var lessons []Lesson
	for _, file := range files[:min(len(files), recentEntries)] {
		lesson, err := readLesson(w, world.Join(dir, file.Name))
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, lesson)
	}
	return lessons, err
}

// readLesson fails only for the system's reasons: a damaged entry must not hide the profile.
func readLesson(w *world.World, file string) (Lesson, error) {
	entry, err := guide.ReadMemory(w, file, guide.Invalid)
	if err == nil {
		return ReadLesson(entry.Document), nil
	}
	damage := diag.Of(err).Lead()
	if damage == nil {
		return Lesson{}, err
	}
	return Lesson{Unreadable: diag.List{damage.AsWarning()}}, nil
}

// suggestLevels adds the changes of level that the journal speaks for, and names what it cannot read.
func suggestLevels(w *world.World, dir string, profile *guide.Profile, report *diag.Report) error {
	report.Data.Set("suggestions", []any{})
	if !profile.On() {
		return nil
	}
	home, err := document.HomeOf(w, dir)
	if err != nil {
		return err
	}
	lessons, err := recent(w, world.Join(home, store.Artifacts, "learning"))
	for _, lesson := range lessons {
		report.Warnings.Add(lesson.Unreadable...)
	}
	for _, s := range Suggest(profile.Skills(), lessons) {
		report.Data.Append("suggestions", jsondoc.New("skill", s.Skill, "from", s.From, "to", s.To, "reason", s.Reason))
		report.Text.Line("Suggest %s=%s to the learner: %s.", s.Skill, s.To, s.Reason)
	}
	return err
}
