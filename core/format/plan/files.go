package plan

import (
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
)

// File is a path that a plan says a task will write.
type File struct {
	Path   string // may be a folder or hold wildcards
	Action string // "create", "modify" or "test" where the plan says so
	Place  diag.Place
}

// Files lists the paths that the packet declares.
func (t *Task) Files() []File {
	var files []File
	listed := false // under a bare "Files:" label
	justLabelled := false
	for _, line := range t.statements() {
		// A formatter puts a blank line between a label and its list.
		if line.Literal() || justLabelled && strings.TrimSpace(line.Text) == "" {
			continue
		}
		action, value, labelled := fileLabel(line.Text)
		justLabelled = labelled && value == ""
		if !labelled && !listed {
			continue
		}
		if item := markdown.Unlisted(line.Text); !labelled && item != strings.TrimSpace(line.Text) && !isStep(line) {
			value = item
		} else if !labelled || value == "" {
			listed = labelled
			continue
		}
		for _, name := range paths(value) {
			files = append(files, File{name, action, t.doc.At(t.doc.LineAt(line.Offset), 0)})
		}
	}
	return files
}

// MappedFiles lists, by task, the paths that the File Structure Map gives to one.
// It reads only the part of the plan above the packets.
func MappedFiles(source *store.Source) map[string][]File {
	mapped := map[string][]File{}
	p := Header(source)
	if p == nil {
		return mapped
	}
	heading := p.heading("File Structure Map", 0)
	if heading < 0 {
		return mapped
	}
	for _, line := range statements(p.Doc, heading+1, heading+1+len(p.section(heading))) {
		action, value, _ := fileLabel(line.Text)
		names, owners, _ := strings.Cut(value, "by:")
		if names := paths(names); len(names) > 0 {
			for _, id := range MentionedIDs(owners) {
				mapped[id] = append(mapped[id], File{names[0], action, p.Doc.At(p.Doc.LineAt(line.Offset), 0)})
			}
		}
	}
	return mapped
}

func fileLabel(line string) (action, value string, labelled bool) {
	text := markdown.Unlisted(line)
	if text == "" || strings.IndexByte("cmtfd*", text[0]|0x20) < 0 {
		return "", "", false
	}
	label, value, found := strings.Cut(text, ":")
	if !found || len(label) > 30 {
		return "", "", false
	}
	switch label = strings.ToLower(strings.Trim(label, "* ")); label {
	case "create", "modify", "test":
		action = label
	case "file", "files", "files in scope", "test file", "test files", "delete":
	default:
		return "", "", false
	}
	return action, strings.TrimSpace(strings.TrimPrefix(value, "**")), true
}

// paths takes the paths from a list, leaving remarks in round brackets and prose.
func paths(value string) []string {
	var names []string
	for _, item := range strings.FieldsFunc(withoutRemarks(value), func(r rune) bool { return r == ',' || r == ';' }) {
		for part := range strings.SplitSeq(item, " and ") {
			before, name, _, quoted := markdown.CutCode(part)
			words := strings.Fields(part)
			if len(words) == 0 || quoted && strings.TrimSpace(before) != "" {
				continue
			}
			if !quoted {
				name = markdown.Unformatted(strings.TrimRight(words[0], ".:"))
			}
			if strings.ContainsAny(name, "./") || len(words) == 1 && (quoted || strings.HasSuffix(name, "file")) {
				names = append(names, path.Clean(withoutLineNumbers(strings.ReplaceAll(name, `\`, "/"))))
			}
		}
	}
	return names
}

func withoutRemarks(value string) string {
	var kept strings.Builder
	for {
		before, remark, found := strings.Cut(value, " (")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		_, value, _ = strings.Cut(remark, ")")
	}
}

func withoutLineNumbers(name string) string {
	if file, lines, found := strings.Cut(name, ":"); found && strings.Trim(lines, digits+"-") == "" {
		return file
	}
	return name
}
