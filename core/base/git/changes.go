package git

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
)

// Change is one file that a commit changed, by its path from the top.
type Change struct {
	Path          string
	Before, After string // mode and blob; Before is empty in a merge's own changes
}

// Diff is what one commit changed. The two differ only for a merge.
type Diff struct {
	Own   []Change // what its author wrote: for a merge, the files with lines from neither side
	Whole []Change // against the first parent
}

// Net is what a series of changes, oldest first, comes to.
func Net(changes []Change) []Change {
	var net []Change
	position := make(map[string]int, len(changes))
	for _, change := range changes {
		if at, again := position[change.Path]; again {
			net[at].After = change.After
			continue
		}
		position[change.Path] = len(net)
		net = append(net, change)
	}
	return slices.DeleteFunc(net, func(change Change) bool { return change.Before == change.After })
}

// Diffs lists the changes of many commits in at most two processes.
func (r *Repo) Diffs(commits []*Commit) (map[string]*Diff, error) {
	diffs := map[string]*Diff{}
	var input strings.Builder
	var answers []*[]Change
	for _, commit := range commits {
		if diffs[commit.ID] != nil {
			continue
		}
		diff := &Diff{}
		diffs[commit.ID], answers = diff, append(answers, &diff.Own)
		input.WriteString(commit.ID + "\n")
		if commit.IsMerge() {
			// A parent named on the line replaces the real ones for the rest of the run, so it comes second.
			input.WriteString(commit.ID + " " + commit.Parents[0] + "\n")
			answers = append(answers, &diff.Whole)
		}
	}
	if len(answers) == 0 {
		return diffs, nil
	}
	output, err := r.query(input.String(), "diff-tree", "--stdin", "--always", "--root", "-r", "-c",
		"--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
	// Each commit's id is followed by its changes, each a description and a path.
	answer, description := -1, ""
	for field := range strings.SplitSeq(output, "\x00") {
		switch {
		case field == "":
		case description != "":
			if answer >= 0 && answer < len(answers) {
				*answers[answer] = append(*answers[answer], rawChange(description, field))
			}
			description = ""
		case field[0] == ':':
			description = field
		default:
			answer++
		}
	}
	for _, commit := range commits {
		if !commit.IsMerge() {
			diffs[commit.ID].Whole = diffs[commit.ID].Own
		}
	}
	if err != nil {
		return nil, err
	}
	return diffs, r.dropCleanMerges(commits, diffs)
}

// dropCleanMerges takes from each merge's own changes the files that git
// combined by itself. They differ from every parent, but a dense patch omits them.
func (r *Repo) dropCleanMerges(commits []*Commit, diffs map[string]*Diff) error {
	var merges []string
	for _, commit := range commits {
		if commit.IsMerge() && len(diffs[commit.ID].Own) > 0 {
			merges = append(merges, commit.ID)
		}
	}
	if merges == nil {
		return nil
	}
	output, err := r.query(strings.Join(merges, "\n")+"\n", "diff-tree", "--stdin", "--always", "-r", "--cc", "-U0",
		"--find-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none")
	written, merge := map[[2]string]bool{}, ""
	for line := range strings.SplitSeq(output, "\n") {
		if path, isFile := strings.CutPrefix(line, "diff --cc "); isFile {
			written[[2]string{merge, unquotePath(path)}] = true
		} else if IsID(line) {
			merge = line
		}
	}
	for _, merge := range merges {
		diffs[merge].Own = slices.DeleteFunc(diffs[merge].Own, func(change Change) bool {
			return !written[[2]string{merge, change.Path}]
		})
	}
	return err
}

// rawChange reads ":mode mode blob blob status", which has a colon, mode and blob more for each further parent.
func rawChange(description, path string) Change {
	words := strings.Split(strings.TrimLeft(description, ":"), " ")
	sides := len(words) / 2
	change := Change{Path: path, After: words[sides-1] + words[2*sides-1]}
	if sides == 2 {
		change.Before = words[0] + words[2]
	}
	return change
}

// PatchIDs identifies each commit by the lines that it adds and removes in the
// paths that count. Unlike `git patch-id`, white space matters, since it can
// change a program. Only the adjacent lines say where a change is: a rebase
// keeps those, or else it stops at a conflict.
func (r *Repo) PatchIDs(commits []string, counts func(path string) bool) (map[string]string, error) {
	ids := map[string]string{}
	if len(commits) == 0 {
		return ids, nil
	}
	output, err := r.query(strings.Join(commits, "\n")+"\n", "diff-tree", "--stdin", "--always", "--root", "-r", "-p", "-U1",
		"--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--full-index", "--no-prefix", "--ignore-submodules=none")
	hash := sha256.New()
	var commit, blobs string
	counted := false
	for line := range strings.Lines(output + "0000\n") {
		switch names, isFile := strings.CutPrefix(line, "diff --git "); {
		case IsID(strings.TrimSuffix(line, "\n")):
			ids[commit], commit = string(hash.Sum(nil)), strings.TrimSuffix(line, "\n")
			hash.Reset()
			continue
		case isFile:
			counted = counts(unquotePath(names[:len(names)/2-1]))
		case strings.HasPrefix(line, "index "):
			blobs = line
			continue
		case strings.HasPrefix(line, "@@ "):
			continue
		case strings.HasPrefix(line, "Binary files "):
			line = blobs
		}
		if counted {
			hash.Write([]byte(line))
		}
	}
	return ids, err
}

// BlobsID is the same for changes that take the same files from the same content to the same content.
func BlobsID(changes []Change) string {
	hash := sha256.New()
	for _, change := range changes {
		hash.Write([]byte(change.Path + "\x00" + change.Before + "\x00" + change.After + "\x00"))
	}
	return string(hash.Sum(nil))
}

// unquotePath undoes the C-style quoting of an unusual path in a patch.
func unquotePath(path string) string {
	if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return unquoted
	}
	return path
}
