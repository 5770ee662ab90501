package git

import (
	"iter"
	"strings"
)

// Versions gives what a path has held in the last commits that changed it, newest first.
func (r *Repo) Versions(path string) iter.Seq[string] {
	const searched = "30"
	return func(yield func(string) bool) {
		commits, _ := r.query("", "rev-list", "--full-history", "-n", searched, "HEAD", "--", ":(literal)"+path)
		for commit := range strings.FieldsSeq(commits) {
			content, err := r.query("", "cat-file", "blob", commit+":"+path)
			if err == nil && !yield(content) {
				return
			}
		}
	}
}
