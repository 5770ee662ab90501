// When its strategy fails, as on a full disk, `git merge` resets the whole
// checkout and then applies a stash of the user's edits, ignoring any error. The
// stash leaves out files marked assume-unchanged. So we keep copies of our own.

package git

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// Edit is a tracked file as it was on disk, stored as a blob.
type Edit struct{ Path, Blob string }

// SaveEdits stores each tracked file that has, or may be hiding, an uncommitted edit.
func (r *Repo) SaveEdits() ([]Edit, error) {
	output, err := r.query("", "ls-files", "-z", "-v", "--cached", "--modified")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, line := range splitPaths(output) {
		if modified, assumedUnchanged := line[0] == 'C', line[0] == 'h'; modified || assumedUnchanged {
			paths = append(paths, line[2:])
		}
	}
	return r.hashFiles(paths, "-w")
}

// RestoreEdits writes back those that are no longer on disk.
func (r *Repo) RestoreEdits(edits []Edit, temporaryName string) error {
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.Path)
	}
	present, err := r.hashFiles(paths)
	if err != nil {
		return err
	}
	intact := map[Edit]bool{}
	for _, edit := range present {
		intact[edit] = true
	}
	var failures diag.List
	for _, edit := range edits {
		if intact[edit] {
			continue
		}
		file := world.Join(r.Top, edit.Path)
		content, err := r.query("", "cat-file", "blob", edit.Blob)
		if err == nil {
			err = r.W.Replace(file, world.Join(world.Parent(file), temporaryName), content, world.SharedFile, true)
		}
		if err != nil {
			failures.Add(diag.Fail("WRITE_FAILED", "a failed merge reset this file, and your edit cannot be put back: %v", err).
				In(file).Remedy("remove the cause, and write the output of `git cat-file blob %s` to it", edit.Blob))
		}
	}
	return failures.Err()
}

var pathQuoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// hashFiles passes over what is not a regular file.
func (r *Repo) hashFiles(paths []string, options ...string) ([]Edit, error) {
	var edits []Edit
	var input strings.Builder
	disk := r.disk()
	for _, path := range paths {
		found, err := disk.occupant(path)
		if err != nil {
			return nil, err
		}
		if found == (world.Entry{Name: path, Kind: "file"}) {
			edits = append(edits, Edit{Path: path})
			input.WriteString(`"` + pathQuoter.Replace(path) + "\"\n")
		}
	}
	if edits == nil {
		return nil, nil
	}
	output, err := r.query(input.String(), append([]string{"hash-object", "--no-filters", "--stdin-paths"}, options...)...)
	for i, blob := range strings.Fields(output) {
		edits[i].Blob = blob
	}
	return edits, err
}
