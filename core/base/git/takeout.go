package git

// A change is taken out of a work tree by putting earlier versions of its files there. HEAD and the index
// stay as they are, so the commit always holds what is missing. A note in the tree's git directory, written
// first, lists the earlier versions. Putting back replaces only what still is such a version, or is absent:
// it can be repeated after a kill at any point, and it keeps whatever someone wrote meanwhile.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/world"
)

const takeOutFailed = "TRIAL_FAILED"

// Version is a file as a commit has it. One that the commit lacks has only a path.
type Version struct{ Path, Mode, Blob string }

// Exists reports whether the commit has the file.
func (v Version) Exists() bool { return v.Mode != "" }

// IsSubmodule reports a link to another repository's commit.
func (v Version) IsSubmodule() bool { return v.Mode == gitlinkMode }

// FilesAt gives these files as a commit has them, in their order. No commit has none.
func (r *Repo) FilesAt(commit string, files []string) ([]Version, error) {
	held := map[string]Version{}
	if commit != "" {
		entries, err := r.entries(commit)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			held[entry.path] = Version{entry.path, entry.mode, entry.id}
		}
	}
	versions := make([]Version, len(files))
	for i, file := range files {
		versions[i] = Version{file, held[file].Mode, held[file].Blob}
	}
	return versions, nil
}

// Text is what a version holds.
func (r *Repo) Text(version Version) (string, error) {
	if !version.Exists() || version.IsSubmodule() {
		return "", nil
	}
	return r.query("", "cat-file", "blob", version.Blob)
}

// TrialDir holds this tree's note, and the lock of whoever tests in it.
func (r *Repo) TrialDir() string {
	own, _ := r.Dirs()
	return trialDir(own)
}

func trialDir(gitDir string) string { return world.Join(gitDir, "pocketto-trial") }

func notePath(trialDir string) string { return world.Join(trialDir, "taken-out") }

// TakenOut lists the earlier versions that stand in for a change.
func (r *Repo) TakenOut() (earlier []Version, err error) {
	note, err := r.W.Read(notePath(r.TrialDir()), outputLimit)
	if world.Absent(err) {
		return nil, nil
	}
	for fields := strings.Split(note, "\x00"); len(fields) > 3; fields = fields[3:] {
		earlier = append(earlier, Version{fields[0], fields[1], fields[2]})
	}
	return earlier, err
}

// TreesWithChangeOut lists the repository's work trees that have a note. It starts no process.
func (r *Repo) TreesWithChangeOut() (trees []*Repo) {
	own, common := r.Dirs()
	gitDirs := []string{common}
	entries, _ := r.W.List(world.Join(common, "worktrees"))
	for _, entry := range entries {
		gitDirs = append(gitDirs, world.Join(common, "worktrees", entry.Name))
	}
	for _, gitDir := range gitDirs {
		if note, _ := r.W.Stat(notePath(trialDir(gitDir))); !note.Exists() {
			continue
		}
		tree := &Repo{W: r.W, Top: world.Parent(gitDir)}
		if link, _ := readSmall(r.W, world.Join(gitDir, "gitdir")); link != "" {
			tree.Top = world.Parent(linked(r.W, gitDir, link))
		}
		if gitDir == own {
			tree.Top = r.Top
		}
		// In a copy of a repository, the links still lead to the original's trees.
		if itsOwn, _ := tree.Dirs(); r.samePlace(itsOwn, gitDir) {
			trees = append(trees, tree)
		}
	}
	return trees
}

func (r *Repo) samePlace(a, b string) bool {
	a, err := r.W.Resolve(a)
	b, _ = r.W.Resolve(b)
	return err == nil && a == b
}

// TakeOut puts earlier versions in place of HEAD's. It changes nothing if it returns files that are in
// the way. Temporary is a free name in TrialDir, whose lock the caller holds.
func (r *Repo) TakeOut(earlier []Version, temporary string) (inTheWay []string, err error) {
	files := pathsOf(earlier)
	current, err := r.FilesAt("HEAD", files)
	if err != nil {
		return nil, err
	}
	intact, err := r.onDisk(current, temporary)
	if err != nil {
		return nil, err
	}
	disk, replaced := r.disk(), setOf(files)
	var present []string
	var restored []Version
	var note strings.Builder
	for i, version := range earlier {
		found, err := disk.occupant(version.Path)
		if err != nil {
			return nil, err
		}
		makesRoom := found.Kind == "dir" || found.Name != version.Path && replaced[found.Name]
		switch isCommitted := current[i].Exists(); {
		case isCommitted && !intact[version.Path]:
			inTheWay = append(inTheWay, version.Path)
		case isCommitted:
			present = append(present, version.Path)
		case found.Name != "" && !makesRoom:
			continue // it is no longer tracked, so its content is nowhere else
		}
		restored = append(restored, version)
		note.WriteString(version.Path + "\x00" + version.Mode + "\x00" + version.Blob + "\x00")
	}
	if inTheWay != nil {
		return inTheWay, nil
	}
	if err := r.W.Replace(notePath(r.TrialDir()), temporary, note.String(), world.PrivateFile, true); err != nil {
		return nil, err
	}
	// A folder stays, since someone's shell may be in it, unless a file needs its name.
	for _, file := range present {
		if belowAny(file, replaced) {
			err = disk.remove(file)
		} else {
			err = r.W.Remove(world.Join(r.Top, file))
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, r.write(restored, temporary)
}

// PutBack undoes as much of TakeOut as was done, and returns the files that someone changed meanwhile.
func (r *Repo) PutBack(earlier []Version, temporary string) (changed []string, err error) {
	// HEAD may have moved, and is what the tree should match.
	wanted, err := r.FilesAt("HEAD", pathsOf(earlier))
	if err != nil {
		return nil, err
	}
	standIns, err := r.onDisk(earlier, temporary)
	if err != nil {
		return nil, err
	}
	disk := r.disk()
	for i, version := range earlier {
		switch {
		case version == wanted[i]:
			changed = append(changed, version.Path)
		case standIns[version.Path] && wanted[i].Exists():
			err = r.W.Remove(world.Join(r.Top, version.Path))
		case standIns[version.Path]:
			err = disk.remove(version.Path)
		}
		if err != nil {
			return nil, err
		}
	}
	missing, occupied, err := r.byPresence(wanted)
	if err != nil {
		return nil, err
	}
	intact, err := r.onDisk(occupied, temporary)
	if err != nil {
		return nil, err
	}
	changed = append(changed, slices.DeleteFunc(pathsOf(occupied), func(file string) bool { return intact[file] })...)
	if err := r.write(missing, temporary); err != nil {
		return nil, err
	}
	slices.Sort(changed)
	return slices.Compact(changed), r.W.Remove(notePath(r.TrialDir()))
}

// byPresence sorts versions into those whose place is free, and those that have something there.
func (r *Repo) byPresence(versions []Version) (missing, occupied []Version, err error) {
	disk, listed := r.disk(), setOf(pathsOf(versions))
	for _, version := range versions {
		found, err := disk.occupant(version.Path)
		isAnothers := found.Kind == "dir" || found.Name != version.Path && listed[found.Name]
		switch {
		case err != nil:
			return nil, nil, err
		case found.Name == "":
			missing = append(missing, version)
		case version.Exists() || !isAnothers:
			occupied = append(occupied, version)
		}
	}
	return missing, occupied, nil
}

// onDisk asks git which of the versions the tree holds, so that modes, links, line endings and filters count.
func (r *Repo) onDisk(versions []Version, temporary string) (map[string]bool, error) {
	held := map[string]bool{}
	err := r.withIndexOf(versions, temporary, func(indexed *Repo, files []string) error {
		differing, err := indexed.query("", "ls-files", "-z", "--modified")
		held = setOf(files)
		for _, file := range splitPaths(differing) {
			delete(held, file)
		}
		return err
	})
	return held, err
}

// write has no --force, so it replaces nothing. The files get the present time, which build tools go by.
func (r *Repo) write(versions []Version, temporary string) error {
	return r.withIndexOf(versions, temporary, func(indexed *Repo, _ []string) error {
		return indexed.Change(takeOutFailed, "checkout-index", "--all")
	})
}

func (r *Repo) withIndexOf(versions []Version, temporary string, use func(indexed *Repo, files []string) error) error {
	var entries strings.Builder
	var files []string
	for _, version := range versions {
		if version.Exists() {
			entries.WriteString(version.Mode + " " + version.Blob + "\t" + version.Path + "\x00")
			files = append(files, version.Path)
		}
	}
	if files == nil {
		return nil
	}
	indexed := &Repo{W: r.W, Top: r.Top, index: temporary}
	// With core.ignoreStat, git would take every entry to be unchanged.
	err := indexed.feed(takeOutFailed, entries.String(), "-c", "core.ignoreStat=false", "-c", "core.splitIndex=false",
		"-c", "core.hooksPath=/dev/null", "update-index", "-z", "--index-info")
	if err == nil {
		err = use(indexed, files)
	}
	if removal := r.W.Remove(temporary); err == nil {
		err = removal
	}
	return err
}

func pathsOf(versions []Version) []string {
	paths := make([]string, len(versions))
	for i, version := range versions {
		paths[i] = version.Path
	}
	return paths
}

func belowAny(file string, names map[string]bool) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if names[folder] {
			return true
		}
	}
	return false
}

// withoutTakenOut hides from a status what a trial did. One may begin or end while git looks.
func (r *Repo) withoutTakenOut(status func() ([]Dirt, error)) ([]Dirt, error) {
	before, _ := r.TakenOut()
	dirt, err := status()
	if len(dirt) == 0 {
		return dirt, err
	}
	after, _ := r.TakenOut()
	out := setOf(pathsOf(slices.Concat(before, after)))
	return slices.DeleteFunc(dirt, func(d Dirt) bool { return out[d.Path] && !d.Staged }), err
}
