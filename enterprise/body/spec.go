package body

import (
	"cmp"
	"regexp"
	"strings"

	"pocketto/core/base/markdown"
)

var (
	nonLetters = regexp.MustCompile(`[^a-z]+`)
	// outOfScope finds the label in a scope that has no subheadings.
	outOfScope = regexp.MustCompile(`(?is)(?:\*\*)?\bout[- ]of[- ]scope\**:(?:\*\*)?\s*(.*?)(?:[-*\s]*\bin[- ]scope\**:|$)`)
)

// outline takes from a spec what a reader of its issue wants first.
func outline(spec string) (issue Issue) {
	doc, err := markdown.Parse("", spec)
	if err != nil {
		return issue
	}
	for _, line := range doc.Lines {
		if level, title := markdown.SplitHeading(line.Text); line.Kind == markdown.Heading && level == 1 && issue.Title == "" {
			issue.Title = title
		}
	}
	issue.Context = cmp.Or(sectionOf(doc, "summary"), sectionOf(doc, "context"))
	issue.Approach = cmp.Or(sectionOf(doc, "designdecision"), sectionOf(doc, "technicalapproach"))
	issue.Criteria, issue.OutOfScope = sectionOf(doc, "acceptancecriteria"), sectionOf(doc, "outofscope")
	if labelled := outOfScope.FindStringSubmatch(sectionOf(doc, "scope")); issue.OutOfScope == "" && labelled != nil {
		issue.OutOfScope = labelled[1]
	}
	return issue
}

// sectionOf is the text, less comments, below the first subheading whose letters start with name.
func sectionOf(doc *markdown.Document, name string) string {
	var lines []string
	depth := 0
	for _, line := range doc.Lines {
		level, title := markdown.SplitHeading(line.Text)
		isHeading := line.Kind == markdown.Heading && level > 0
		if isHeading && level <= depth {
			break
		}
		if depth > 0 && line.Kind != markdown.Comment {
			lines = append(lines, line.Text)
		} else if isHeading && level > 1 && strings.HasPrefix(nonLetters.ReplaceAllString(strings.ToLower(title), ""), name) {
			depth = level
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
