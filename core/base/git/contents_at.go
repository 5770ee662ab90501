package git

// ContentsAt lists the distinct contents that a file has in some commits, in their order.
func (r *Repo) ContentsAt(path string, commits []string) (contents []string, err error) {
	if len(commits) == 0 {
		return nil, nil
	}
	var names []string
	for _, commit := range commits {
		names = append(names, commit+":"+path)
	}
	blobs, err := r.objects(names...)
	seen := map[string]bool{"": true}
	for _, name := range names {
		if blob := blobs[name]; err == nil && !seen[blob] {
			var content string
			content, err = r.query("", "cat-file", "blob", blob)
			seen[blob], contents = true, append(contents, content)
		}
	}
	return contents, err
}
