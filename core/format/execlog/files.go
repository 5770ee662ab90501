package execlog

import "pocketto/core/base/diag"

// maxFiles keeps the log within the limit on a file's size. Git has the whole list.
const maxFiles = 1000

// FileList is the files of a correction or a relink: all of them, or the first and their count.
type FileList struct {
	Files []string `json:"files"`
	Count int      `json:"file_count,omitempty"`
}

// ListFiles cuts a list to what the log stores.
func ListFiles(files []string) *FileList {
	if len(files) > maxFiles {
		return &FileList{Files: files[:maxFiles], Count: len(files)}
	}
	return &FileList{Files: files}
}

// DescribeFiles names a correction's first files, or counts them where the log does not list them all.
func (c *Correction) DescribeFiles() string {
	if c.Has("file_count") {
		return diag.Count(c.Int("file_count"), "file")
	}
	return diag.Some(c.ListedFiles())
}
