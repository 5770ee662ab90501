// Git takes ignored files to be expendable, and a merge writes over them
// whatever --no-overwrite-ignore says. So we look at the disk ourselves. Three
// things can be in a new file's way: a file or link of the same name, a folder
// of that name, and a file or link with the name of one of its folders.

package git

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/world"
)

// Obstacles lists what git does not track, and would destroy by writing these paths.
func (r *Repo) Obstacles(written []string) ([]string, error) {
	disk := r.disk()
	occupants := map[string]string{}
	for _, file := range written {
		found, err := disk.occupant(file)
		if err != nil {
			return nil, err
		}
		if found.Name != "" {
			occupants[found.Name] = found.Kind
		}
	}
	if len(occupants) == 0 {
		return nil, nil
	}
	output, err := r.query("", "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	tracked := setOf(splitPaths(output))
	var obstacles []string
	for name, kind := range occupants {
		untracked, err := r.holdsUntracked(name, kind, tracked)
		if err != nil {
			return nil, err
		}
		if untracked {
			obstacles = append(obstacles, name)
		}
	}
	slices.Sort(obstacles)
	return obstacles, nil
}

func (r *Repo) holdsUntracked(name, kind string, tracked map[string]bool) (bool, error) {
	if kind != "dir" {
		return !tracked[name], nil
	}
	entries, err := r.W.List(world.Join(r.Top, name))
	for _, entry := range entries {
		if untracked, err := r.holdsUntracked(name+"/"+entry.Name, entry.Kind, tracked); untracked || err != nil {
			return untracked, err
		}
	}
	return false, err
}

// disk lists each folder once. It follows no link.
type disk struct {
	repo    *Repo
	folders map[string]map[string]world.Entry // by name, and by name in lower case
}

func (r *Repo) disk() disk { return disk{repo: r, folders: map[string]map[string]world.Entry{}} }

// occupant is what lies at a path, or else the first part of it that is no folder. Its name is from the top.
func (d disk) occupant(file string) (world.Entry, error) {
	found := world.Entry{Kind: "dir"}
	for part := range strings.SplitSeq(file, "/") {
		if found.Kind != "dir" {
			break
		}
		entry, err := d.find(found.Name, part)
		if entry.Name == "" || err != nil {
			return world.Entry{}, err
		}
		found = world.Entry{Name: path.Join(found.Name, entry.Name), Kind: entry.Kind}
	}
	return found, nil
}

func (d disk) find(folder, name string) (world.Entry, error) {
	w, dir := d.repo.W, world.Join(d.repo.Top, folder)
	if d.folders[folder] == nil {
		entries, err := w.List(dir)
		if err != nil {
			return world.Entry{}, err
		}
		d.folders[folder] = map[string]world.Entry{}
		for _, entry := range entries {
			d.folders[folder][strings.ToLower(entry.Name)] = entry
		}
		for _, entry := range entries {
			d.folders[folder][entry.Name] = entry
		}
	}
	if entry := d.folders[folder][name]; entry.Name == name {
		return entry, nil
	}
	// On some file systems, a name in other letter case is the same file.
	if entry, similar := d.folders[folder][strings.ToLower(name)]; similar {
		if info, err := w.Stat(world.Join(dir, name)); info.Exists() || err != nil {
			return entry, err
		}
	}
	return world.Entry{}, nil
}
