package check

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// inert breaks up what a CI runner would take for a command: "::" at the start
// of a line, and "##[" or "##vso[" anywhere in it.
func inert(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", ": :", 1)
		}
		out.WriteString(withoutLegacyCommands(line))
	}
	return out.String()
}

func withoutLegacyCommands(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", "## ["), "##vso[", "## vso[")
}

// repositoryPaths shows files as code hosts name them: from the repository's top.
func (r *run) repositoryPaths() diag.Shower {
	project, _ := store.FindProject(r.w, r.w.Dir)
	return func(abs string) string {
		if rel, inside := world.Rel(project.Top, abs); inside && project.Top != "" {
			return rel
		}
		return r.w.Show(abs)
	}
}

func level(f *diag.Finding) string {
	if f.Warning {
		return "warning"
	}
	return "error"
}

func fullText(f *diag.Finding) string {
	if f.Fix == "" {
		return diag.Printable(f.Message)
	}
	return diag.Printable(f.Message) + "\nFix: " + diag.Printable(f.Fix)
}

// percentEncode escapes the bytes that keep does not.
func percentEncode(text string, keep func(c byte) bool) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	for _, c := range []byte(text) {
		if keep(c) {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}

// annotations are GitHub's workflow commands, escaped as its toolkit does.
func (r *run) annotations(text *diag.Text) {
	show := r.repositoryPaths()
	escape := func(value, special string) string {
		return percentEncode(withoutLegacyCommands(value), func(c byte) bool { return strings.IndexByte(special, c) < 0 })
	}
	for _, f := range r.findings {
		properties := ""
		if f.File != "" {
			properties = "file=" + escape(show(f.File), "%\r\n:,") + ","
		}
		if f.Line > 0 {
			properties += "line=" + strconv.Itoa(f.Line) + ",col=" + strconv.Itoa(f.Column) + ","
		}
		text.Line("::%s %stitle=%s::%s", level(f), properties, f.Rule, escape(fullText(f), "%\r\n"))
	}
}
