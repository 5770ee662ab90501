package git

import "strings"

const gitlinkMode = "160000"

// entry is a file, link or submodule of a commit.
type entry struct{ mode, id, path string }

func (r *Repo) entries(commit string) ([]entry, error) {
	output, err := r.query("", "ls-tree", "-r", "-z", "--full-tree", commit)
	var entries []entry
	for _, line := range splitPaths(output) {
		description, path, _ := strings.Cut(line, "\t")
		words := strings.Fields(description)
		entries = append(entries, entry{mode: words[0], id: words[2], path: path})
	}
	return entries, err
}

// Unsaved lists what HEAD could not bring back: changed, untracked and ignored
// files. An ignored folder is one path, and so is a repository inside this one.
func (r *Repo) Unsaved() ([]string, error) {
	output, err := r.query("", "status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames",
		"--ignored=matching", "--ignore-submodules=all")
	var paths []string
	for _, line := range splitPaths(output) {
		if deleted := line[0] == 'D' || line[1] == 'D'; !deleted {
			paths = append(paths, strings.TrimSuffix(line[3:], "/"))
		}
	}
	return paths, err
}

// DifferingFrom is the set of tracked paths that are not on disk as a commit has them.
func (r *Repo) DifferingFrom(commit string) (map[string]bool, error) {
	output, err := r.query("", "diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", commit, "--")
	return setOf(splitPaths(output)), err
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
