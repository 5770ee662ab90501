// Package diag holds what commands report: findings, results and their text.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Place is a position in a file. Lines and columns count from 1, columns in
// characters; 0 means the whole file.
type Place struct {
	File         string // absolute
	Line, Column int
	Source       string // the line's text
}

// Note points at a second place, such as the first use of a duplicate id.
type Note struct {
	Place
	Message string
}

// Finding is one problem. As an error it refuses the command.
type Finding struct {
	Code    string // the envelope's error code; most warnings have none
	Rule    string
	Warning bool
	Place
	Message string
	Fix     string
	Notes   []Note
	Details Details
	cause   error
}

// Fail starts an error whose rule is named after its code.
func Fail(code, format string, args ...any) *Finding {
	rule := strings.ReplaceAll(strings.ToLower(code), "_", "-")
	return &Finding{Code: code, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// Warn starts a warning.
func Warn(rule, format string, args ...any) *Finding {
	return &Finding{Rule: rule, Warning: true, Message: fmt.Sprintf(format, args...)}
}

// AsWarning keeps the code but lets the command succeed.
func (f *Finding) AsWarning() *Finding {
	f.Warning = true
	return f
}

// Named sets the rule, where one code covers several.
func (f *Finding) Named(rule string) *Finding {
	f.Rule = rule
	return f
}

// At sets the place.
func (f *Finding) At(place Place) *Finding {
	f.Place = place
	return f
}

// In sets the file alone.
func (f *Finding) In(file string) *Finding { return f.At(Place{File: file}) }

// Remedy says what to do.
func (f *Finding) Remedy(format string, args ...any) *Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// See adds a second place.
func (f *Finding) See(place Place, message string) *Finding {
	f.Notes = append(f.Notes, Note{place, message})
	return f
}

// With sets the details.
func (f *Finding) With(details Details) *Finding {
	f.Details = details
	return f
}

// Because keeps the underlying error for errors.As.
func (f *Finding) Because(cause error) *Finding {
	f.cause = cause
	return f
}

func (f *Finding) Error() string { return f.Message }

func (f *Finding) Unwrap() error { return f.cause }

// List is the findings of one run. As an error, its first error gives the code.
type List []*Finding

// Add appends the findings that are not nil.
func (l *List) Add(findings ...*Finding) {
	for _, finding := range findings {
		if finding != nil {
			*l = append(*l, finding)
		}
	}
}

// Has reports whether the list holds a finding that says the same.
func (l List) Has(finding *Finding) bool {
	return slices.ContainsFunc(l, func(f *Finding) bool { return f.Rule == finding.Rule && f.Message == finding.Message })
}

// Lead is the first error, or nil.
func (l List) Lead() *Finding {
	for _, finding := range l {
		if !finding.Warning {
			return finding
		}
	}
	return nil
}

// Err is the list as an error, or nil when it has only warnings.
func (l List) Err() error {
	if l.Lead() == nil {
		return nil
	}
	return l
}

func (l List) Error() string { return l.Lead().Message }

// InFileOrder is a copy sorted by line within each file.
func (l List) InFileOrder() List {
	rank := map[string]int{}
	for i := len(l) - 1; i >= 0; i-- {
		rank[l[i].File] = i
	}
	sorted := append(List(nil), l...)
	sort.SliceStable(sorted, func(a, b int) bool {
		if sorted[a].File != sorted[b].File {
			return rank[sorted[a].File] < rank[sorted[b].File]
		}
		return sorted[a].Line < sorted[b].Line
	})
	return sorted
}

// Of returns the findings that an error carries, if it is a refusal.
func Of(err error) List {
	var list List
	var finding *Finding
	if errors.As(err, &finding) {
		return List{finding}
	}
	errors.As(err, &list)
	return list
}
