package git

import "strings"

// These say which files another git command would take, given its pathspecs. Here
// Top may be any folder of the work tree; the names are relative to the real top.

// Listed runs ls-files with options such as --cached or --others.
func (r *Repo) Listed(options, pathspecs []string) ([]string, error) {
	return r.selection(append([]string{"ls-files", "-z", "--full-name"}, options...), pathspecs)
}

// Uncommitted lists the tracked files that differ from HEAD; with --cached, the staged ones.
func (r *Repo) Uncommitted(options, pathspecs []string) ([]string, error) {
	diff := []string{"-c", "diff.relative=false", "diff", "-z", "--name-only", "--no-renames", "HEAD"}
	return r.selection(append(diff, options...), pathspecs)
}

func (r *Repo) selection(args, pathspecs []string) ([]string, error) {
	output, err := r.query("", append(append(args, "--"), pathspecs...)...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}
