package git

import (
	"strconv"
	"strings"
)

// BlobOf is the object that one side of a Change names, or empty where there is no file.
func BlobOf(side string) string {
	const modeLength = 6
	if !strings.HasPrefix(side, "100") && !strings.HasPrefix(side, "120") {
		return ""
	}
	return side[modeLength:]
}

// BlobTexts reads blobs in the order given, leaving out each that is over a limit or past the total.
func (r *Repo) BlobTexts(ids []string, largest, total int) (map[string]string, error) {
	texts := map[string]string{}
	if len(ids) == 0 {
		return texts, nil
	}
	listing, err := r.query(strings.Join(ids, "\n")+"\n", "cat-file", "--batch-check=%(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	var wanted strings.Builder
	sizes := map[string]int{}
	for line := range strings.Lines(listing) {
		id, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
		size, notThere := strconv.Atoi(digits)
		if _, again := sizes[id]; !again && notThere == nil && size <= min(largest, total) {
			sizes[id], total = size, total-size
			wanted.WriteString(id + "\n")
		}
	}
	output, err := r.query(wanted.String(), "cat-file", "--batch=%(objectname)")
	for output != "" && err == nil {
		id, rest, _ := strings.Cut(output, "\n")
		size := min(sizes[id], len(rest))
		texts[id], output = rest[:size], strings.TrimPrefix(rest[size:], "\n")
	}
	return texts, err
}

// ChangesBetween lists how two commits differ.
func (r *Repo) ChangesBetween(base, head string) (changes []Change, err error) {
	output, err := r.query("", "diff-tree", "-r", "--raw", "-z", "--no-renames", "--no-abbrev", base, head)
	fields := splitPaths(output)
	for i := 0; i+1 < len(fields); i += 2 {
		changes = append(changes, rawChange(fields[i], fields[i+1]))
	}
	return changes, err
}
