package git

import (
	"slices"
	"strings"
)

// IgnoredAndUntracked returns those of the paths that git ignores and holds nothing of. Unlike
// Ignored, it accepts paths inside a submodule or behind a link, and leaves them out.
func (r *Repo) IgnoredAndUntracked(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	output, err := r.query("", args...)
	if err != nil {
		return nil, err
	}
	files := splitPaths(output)
	slices.Sort(files)
	var suspects []string
	for _, path := range paths {
		_, isFile := slices.BinarySearch(files, path)
		below, _ := slices.BinarySearch(files, path+"/")
		if isFile || below < len(files) && strings.HasPrefix(files[below], path+"/") {
			suspects = append(suspects, path)
		}
	}
	if suspects == nil {
		return nil, nil
	}
	return r.Ignored(suspects)
}
