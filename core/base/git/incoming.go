package git

import (
	"path"
	"strings"
)

const absentMode = "000000"

// Incoming is what merging a commit into HEAD can do to the files.
type Incoming struct {
	Touched map[string]bool // the paths that it may write or delete
	Written []string        // those at which it may put something; with a final slash, a submodule's folder
}

// Incoming works that out without merging. Only a HEAD that has diverged can have renamed anything.
func (r *Repo) Incoming(tip string, diverged bool) (Incoming, error) {
	output, err := r.query("", "diff", "--raw", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules=none",
		"HEAD..."+tip, "--")
	var renamed map[string][]string
	if err == nil && diverged && output != "" {
		renamed, err = r.renamedSince(tip)
	}
	incoming := Incoming{Touched: map[string]bool{}}
	for fields := splitPaths(output); len(fields) >= 2; fields = fields[2:] {
		change := rawChange(fields[0], fields[1])
		for _, place := range destinations(change, renamed) {
			incoming.Touched[place] = true
			if strings.HasPrefix(change.After, gitlinkMode) {
				place += "/"
			}
			if !strings.HasPrefix(change.After, absentMode) {
				incoming.Written = append(incoming.Written, place)
			}
		}
	}
	return incoming, err
}

// renamedSince maps each file that HEAD has renamed since it parted from tip,
// and each folder that such a file left, to its new names.
func (r *Repo) renamedSince(tip string) (map[string][]string, error) {
	output, err := r.query("", "diff", "--name-status", "-z", "--find-renames", "--diff-filter=R", "--no-ext-diff",
		tip+"...HEAD", "--")
	renamed, seen := map[string][]string{}, map[[2]string]bool{}
	for fields := splitPaths(output); len(fields) >= 3; fields = fields[3:] {
		for from, to := fields[1], fields[2]; from != to && from != "." && !seen[[2]string{from, to}]; {
			seen[[2]string{from, to}] = true
			renamed[from] = append(renamed[from], to)
			from, to = path.Dir(from), path.Dir(to)
		}
	}
	return renamed, err
}

// destinations is a change's path, and where git would carry it: after
// the file's own rename or, if the file is new, after its folder's.
func destinations(change Change, renamed map[string][]string) []string {
	old := change.Path
	for strings.HasPrefix(change.Before, absentMode) && old != "." && renamed[old] == nil {
		old = path.Dir(old)
	}
	places := []string{change.Path}
	for _, name := range renamed[old] {
		places = append(places, path.Join(name, change.Path[len(old):]))
	}
	return places
}
