package store

// Records live in the work tree, where `git clean`, `git restore`, `git stash` and `rm` take them
// away. So each write also leaves a copy in git's own folder, one for each branch. A copy lists the
// versions that came before it, which tells a file that was put back in time from one that someone
// else has carried on. Whether a copy still counts is for the reader to judge.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
)

const (
	keptDir      = "kept"
	keptVersions = 1000
)

// Kept is a record as it was last written on one branch.
type Kept struct {
	File    string // from its folder
	Branch  string // empty for a detached HEAD
	Content string
	Earlier []string // the versions that it replaced, oldest first
	folder  string
}

// A copy is stored as a line for each field, one for the content's hash, and then the content.
func (k Kept) encode() string {
	earlier := strings.Join(k.Earlier, " ")
	return strings.Join([]string{k.folder, k.File, k.Branch, earlier, Hash(k.Content), k.Content}, "\n")
}

func decodeKept(text string) (kept Kept, whole bool) {
	lines := strings.SplitN(text, "\n", 6)
	if len(lines) < 6 {
		return kept, false
	}
	kept = Kept{folder: lines[0], File: lines[1], Branch: lines[2], Earlier: strings.Fields(lines[3]), Content: lines[5]}
	return kept, lines[4] == Hash(kept.Content) && IsLocal(kept.File)
}

// Replaces reports whether content is an earlier version of the copy.
func (k Kept) Replaces(content string) bool {
	return content != k.Content && slices.Contains(k.Earlier, version(content))
}

// Same reports whether content is the copy, however it was saved.
func (k Kept) Same(content string) bool {
	return content == k.Content || version(content) == version(k.Content)
}

// version names content in a way that line ends and a formatter do not change.
func version(content string) string {
	text := Normalise(content)
	if value, syntax := jsondoc.Parse(text); syntax == nil {
		text = jsondoc.Compact(value)
	}
	return Hash(text)[:12]
}

// Keep holds the copies of one folder's records.
type Keep struct {
	repo   *git.Repo
	folder string // from the repository's top
	dir    string
}

// KeepOf is the keep of a folder of the repository, which need not exist any more.
func KeepOf(repo *git.Repo, folder string) Keep {
	rel, _ := world.Rel(repo.Top, folder)
	return Keep{repo, rel, repo.Private(keptDir, Hash(rel)[:16])}
}

// KeptFolders lists the folders that have a copy of a record.
func KeptFolders(repo *git.Repo, rel string) (folders []string) {
	entries, _ := repo.W.List(repo.Private(keptDir))
	for _, entry := range entries {
		if copies := (Keep{repo: repo, dir: repo.Private(keptDir, entry.Name)}).Copies(rel); copies != nil {
			folders = append(folders, world.Join(repo.Top, copies[0].folder))
		}
	}
	return folders
}

func keptPrefix(rel string) string { return Hash(rel)[:16] + "-" }

// Copies lists every branch's copy of a record or, with no name, of all. One that cannot be read is none.
func (k Keep) Copies(rel string) []Kept {
	var copies []Kept
	for _, file := range k.files(rel) {
		text, _ := k.repo.W.Read(file, 2*MaxBytes)
		if kept, whole := decodeKept(text); whole {
			copies = append(copies, kept)
		}
	}
	return copies
}

func (k Keep) files(rel string) (files []string) {
	entries, _ := k.repo.W.List(k.dir)
	for _, entry := range entries {
		if !IsScratch(entry.Name) && (rel == "" || strings.HasPrefix(entry.Name, keptPrefix(rel))) {
			files = append(files, world.Join(k.dir, entry.Name))
		}
	}
	return files
}

// save notes that content has replaced before, which is empty when there was no file.
func (k Keep) save(rel, before, content string) error {
	branch, err := k.repo.Branch()
	if err != nil {
		return err
	}
	current := version(content)
	earlier := slices.DeleteFunc(k.lineage(rel, branch, before), func(other string) bool { return other == current })
	earlier = earlier[max(len(earlier)-keptVersions, 0):]
	kept := Kept{folder: k.folder, File: rel, Branch: branch, Earlier: earlier, Content: content}
	return WriteHint(k.repo.W, world.Join(k.dir, keptPrefix(rel)+Hash(branch)[:16]), kept.encode())
}

// lineage lists the versions up to before or, with no file, all that this branch has had.
func (k Keep) lineage(rel, branch, before string) (longest []string) {
	last := version(before)
	if before != "" {
		longest = []string{last}
	}
	for _, kept := range k.Copies(rel) {
		versions := append(kept.Earlier, version(kept.Content))
		if before == "" && kept.Branch == branch {
			return versions
		}
		if count := slices.Index(versions, last) + 1; count > len(longest) {
			longest = versions[:count]
		}
	}
	return longest
}

// Note keeps a copy of a text that people write, in case the whole folder is swept away.
func (k Keep) Note(rel string) {
	if content, found, err := ReadBytes(k.repo.W, world.Join(k.repo.Top, k.folder, rel)); found && err == nil {
		_ = k.save(rel, "", content)
	}
}

// IsState tells the records that every write keeps from what people write, and what can be generated again.
func IsState(rel string) bool {
	return path.Ext(rel) == ".json" || strings.HasPrefix(path.Base(rel), "closeout")
}

func (f *Folder) keep() (keep Keep, inRepository bool) {
	project, _ := FindProject(f.w, f.Dir)
	if project.Top == "" {
		return Keep{}, false
	}
	return KeepOf(&git.Repo{W: f.w, Top: project.Top}, f.Dir), true
}

// writeKept is Write for a record.
func (f *Folder) writeKept(rel, content string) error {
	before, _, _ := ReadBytes(f.w, world.Join(f.Dir, rel))
	if err := f.write(rel, content, true); err != nil {
		return err
	}
	if keep, inRepository := f.keep(); inRepository {
		// A sandbox may keep us out of git's folder, and the record itself is written.
		_ = keep.save(rel, before, content)
	}
	return nil
}

// Forget drops the copies of a record that is discarded on purpose or, with no name, of all.
func (f *Folder) Forget(rel string) error {
	keep, inRepository := f.keep()
	if !inRepository {
		return nil
	}
	for _, file := range keep.files(rel) {
		if err := f.w.Remove(file); err != nil {
			return writeFailure(file, err)
		}
	}
	return nil
}
