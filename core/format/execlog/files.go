package execlog

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
)

// maxFiles keeps the log within the limit on a file's size. Git has the whole list.
const maxFiles = 1000

// SetFiles stores the files of a correction or a relink: all of them, or the first and their count.
func SetFiles(entry *jsondoc.Object, files []string) {
	entry.Set("files", files[:min(len(files), maxFiles)])
	if len(files) > maxFiles {
		entry.Set("file_count", len(files))
	}
}

// DescribeFiles names a correction's first files, or counts them where the log does not list them all.
func (c *Correction) DescribeFiles() string {
	if c.Has("file_count") {
		return diag.Count(c.Int("file_count"), "file")
	}
	return diag.Some(c.Texts("files"))
}
