package question

// Wanted lists the contents that the questions read, the tests' first.
func (w *Work) Wanted() (ids []string) {
	want := func(versions ...Version) {
		for _, version := range versions {
			if version.ID != "" {
				ids = append(ids, version.ID)
			}
		}
	}
	for _, file := range w.Files {
		if file.bearsOnTests() || file.startsRunner(w.Commands) {
			want(file.Before, file.After)
		}
	}
	for _, earlier := range w.Earlier {
		want(earlier.Before, earlier.After)
	}
	// Undone work may have moved to any file, and any file may name an ignored one.
	for _, file := range w.Files {
		if !file.bearsOnTests() && len(w.Earlier)+len(w.Ignored) > 0 {
			want(file.Before, file.After)
		}
	}
	return ids
}

// Fill gives each version its text, by its id.
func (w *Work) Fill(texts map[string]string) {
	fill := func(file *File) {
		file.Before.Text, file.Before.IsRead = texts[file.Before.ID]
		file.After.Text, file.After.IsRead = texts[file.After.ID]
	}
	for i := range w.Files {
		fill(&w.Files[i])
	}
	for i := range w.Earlier {
		fill(&w.Earlier[i].File)
	}
}
