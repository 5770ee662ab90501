package git

import "strings"

// Contents describes those files of a commit that count, so that equal contents give equal text.
func (r *Repo) Contents(commit string, counts func(path string) bool) (string, error) {
	entries, err := r.entries(commit)
	var text strings.Builder
	for _, file := range entries {
		if counts(file.path) {
			text.WriteString(file.mode + " " + file.id + " " + file.path + "\x00")
		}
	}
	return text.String(), err
}
