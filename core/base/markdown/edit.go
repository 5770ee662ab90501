package markdown

import (
	"cmp"
	"strings"
)

// Edit replaces lines, by index, in the bytes that the document was read from
// or that begin with it. The BOM and each line's own end stay as they are.
func (d *Document) Edit(raw string, edits map[int]string) string {
	var out strings.Builder
	rest := strings.TrimLeft(raw, "\uFEFF")
	out.WriteString(raw[:len(raw)-len(rest)])
	for i, line := range d.Lines {
		rest = rest[len(line.Text):]
		end := rest[:min(len(rest), 1)]
		if strings.HasPrefix(rest, "\r\n") {
			end = "\r\n"
		}
		if text, changed := edits[i]; changed {
			line.Text = strings.ReplaceAll(text, "\n", cmp.Or(end, "\n"))
		}
		out.WriteString(line.Text)
		out.WriteString(end)
		rest = rest[len(end):]
	}
	return out.String() + rest
}
