package guard

import (
	"iter"
	"path"
	"slices"
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// maxFolders bounds the listings for one walk or pattern. The folders that lead to
// records come first, so that a large tree does not crowd them out.
const maxFolders = 500

func leadsToRecords(dir string) bool {
	return path.Base(dir) == path.Dir(store.Artifacts) || strings.Contains(dir+"/", "/"+store.Artifacts+"/")
}

// walk yields what is below a folder, and whether each is a folder. It follows no link.
func (j *judge) walk(root string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if !j.stat(root).IsDir() {
			return
		}
		home, _ := store.FindHome(j.w, j.start)
		likely, others := []string{root}, []string(nil)
		for range maxFolders {
			var dir string
			switch {
			case len(likely) > 0:
				dir, likely = likely[0], likely[1:]
			case len(others) > 0:
				dir, others = others[0], others[1:]
			default:
				return
			}
			entries, _ := j.w.List(dir)
			for _, entry := range entries {
				file, isDir := world.Join(dir, entry.Name), entry.Kind == "dir"
				switch {
				case !yield(file, isDir):
					return
				case !isDir || entry.Name == ".git" || entry.Name == "node_modules":
				case leadsToRecords(file) || home != "" && world.Within(file, home):
					likely = append(likely, file)
				default:
					others = append(others, file)
				}
			}
		}
	}
}

func isPattern(word string) bool { return strings.ContainsAny(word, "*?[") }

func matches(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matched
}

// glob lists what an absolute pattern matches.
func (j *judge) glob(pattern string) []string {
	// The working folder's own name is no pattern, whatever is in it.
	root := j.w.Dir
	for !world.Within(root, pattern) && root != world.Parent(root) {
		root = world.Parent(root)
	}
	below, _ := world.Rel(root, pattern)
	found := []string{root}
	for part := range strings.SplitSeq(below, "/") {
		likely := slices.DeleteFunc(slices.Clone(found), func(dir string) bool { return !leadsToRecords(dir) })
		dirs := append(likely, slices.DeleteFunc(found, leadsToRecords)...)
		found = nil
		for _, dir := range dirs[:min(len(dirs), maxFolders)] {
			found = append(found, j.matchesIn(dir, part)...)
		}
	}
	return found
}

func (j *judge) matchesIn(dir, part string) (found []string) {
	switch {
	case !isPattern(part):
		if file := world.Join(dir, part); j.stat(file).Exists() {
			return []string{file}
		}
	case part == "**":
		found = []string{dir}
		for file, isDir := range j.walk(dir) {
			if isDir {
				found = append(found, file)
			}
		}
	default:
		entries, _ := j.w.List(dir)
		for _, entry := range entries {
			if hidden := entry.Name[0] == '.' && part[0] != '.'; !hidden && matches(part, entry.Name) {
				found = append(found, world.Join(dir, entry.Name))
			}
		}
	}
	return found
}
