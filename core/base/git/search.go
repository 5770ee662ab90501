package git

import (
	"slices"
	"strconv"
	"strings"
)

// How many of the newest stashes are searched.
const searchedStashes = 50

// Copy is a version of a file that git holds.
type Copy struct {
	Stash   string // such as stash@{0}; empty for a commit
	Commit  string // HEAD, or the id of the last commit that had the file
	Content string
}

// Reaches reports whether each of the revisions exists, and is in the history of one of the tips.
// A tip is a revision or an option of git-rev-list(1), such as --branches=task/.
func (r *Repo) Reaches(tips []string, revisions ...string) bool {
	if len(revisions) == 0 {
		return true
	}
	args := slices.Concat([]string{"rev-list", "-n", "1"}, revisions, []string{"--not"}, tips, []string{"--"})
	outside, err := r.query("", args...)
	return err == nil && outside == ""
}

// Copies lists where git has a path: the stashes that were made on this line of work and took it
// away, newest first, and then HEAD or else the commit before the one that deleted it. The search
// of the history ends where the witness, an older file, was added.
func (r *Repo) Copies(path, witness string) ([]Copy, error) {
	if strings.ContainsAny(path+witness, "\r\n") {
		return nil, nil
	}
	ids, err := r.objects("HEAD:"+path, "HEAD:"+witness, "refs/stash")
	if err != nil {
		return nil, err
	}
	var copies []Copy
	if ids["refs/stash"] != "" {
		if copies, err = r.stashed(path); err != nil {
			return nil, err
		}
	}
	commit := ""
	if ids["HEAD:"+path] != "" {
		commit = "HEAD"
	} else if ids["HEAD:"+witness] != "" {
		commit, err = r.beforeDeletion(path, witness)
	}
	if commit == "" || err != nil {
		return copies, err
	}
	content, err := r.query("", "cat-file", "blob", commit+":"+path)
	return append(copies, Copy{Commit: commit, Content: content}), err
}

// objects resolves names to ids, leaving out those that name nothing.
func (r *Repo) objects(names ...string) (map[string]string, error) {
	output, err := r.query(strings.Join(names, "\n")+"\n", "cat-file", "--batch-check=%(objectname)")
	ids := map[string]string{}
	for i, line := range strings.Split(output, "\n") {
		if i < len(names) && IsID(line) {
			ids[names[i]] = line
		}
	}
	return ids, err
}

// A stash's first parent is where it was made, and its third holds the untracked files: see git-stash(1).
func (r *Repo) stashed(path string) ([]Copy, error) {
	output, err := r.query("", "rev-list", "--walk-reflogs", "-n", strconv.Itoa(searchedStashes), "refs/stash", "--")
	stashes := strings.Fields(output)
	if len(stashes) == 0 || err != nil {
		return nil, err
	}
	var names []string
	for _, stash := range stashes {
		names = append(names, stash+":"+path, stash+"^1:"+path, stash+"^3:"+path)
	}
	ids, err := r.objects(names...)
	if err != nil {
		return nil, err
	}
	var copies []Copy
	for i, stash := range stashes {
		blob := ids[stash+"^3:"+path]
		if changed := ids[stash+":"+path]; blob == "" && changed != ids[stash+"^1:"+path] {
			blob = changed
		}
		if blob == "" || !r.Reaches([]string{"HEAD"}, stash+"^1") {
			continue
		}
		content, err := r.query("", "cat-file", "blob", blob)
		if err != nil {
			return nil, err
		}
		copies = append(copies, Copy{Stash: "stash@{" + strconv.Itoa(i) + "}", Content: content})
	}
	return copies, nil
}

// Deleted reports whether a commit of HEAD's history has deleted a path, and none has added it since.
func (r *Repo) Deleted(path string) bool {
	before, _ := r.beforeDeletion(path, path)
	return before != ""
}

func (r *Repo) beforeDeletion(path, witness string) (string, error) {
	output, err := r.query("", "log", "-n", "1", "--no-show-signature", "--no-renames", "--diff-filter=AD", "--format=%P",
		"--no-patch", "HEAD", "--", ":(literal)"+path, ":(literal)"+witness)
	parents := strings.Fields(output)
	if len(parents) == 0 || err != nil {
		return "", err
	}
	ids, err := r.objects(parents[0] + ":" + path)
	if len(ids) == 0 {
		return "", err
	}
	return parents[0], err
}
