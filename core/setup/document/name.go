package document

import (
	"strings"
	"time"
	"unicode"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

const maxSlug = 60

// CutDate splits a name such as 2026-01-31-dark-mode. One with no date is all rest.
func CutDate(name string) (date, rest string) {
	const length = len(time.DateOnly)
	if len(name) <= length+1 || name[length] != '-' {
		return "", name
	}
	if _, isDate := store.ParseTimestamp(name[:length]); !isDate {
		return "", name
	}
	return name[:length], name[length+1:]
}

// readName takes the slug and the title from words, a dated folder's name, or the path of a spec or a pitch.
func (d *draft) readName(typed string) error {
	name, err := d.followPath(typed)
	if err != nil {
		return err
	}
	date, title := CutDate(name)
	if date != "" && d.id == "" && store.IsSlug(name) {
		d.id = name
	}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	d.slug = strings.Join(strings.FieldsFunc(strings.ToLower(title), separates), "-")
	if !store.IsSlug(d.slug) || len(d.slug) > maxSlug {
		return diag.Fail("USAGE", "%s cannot name a folder", diag.Quoted(title)).
			Remedy("give up to %d letters from a to z, digits, spaces and hyphens", maxSlug)
	}
	d.title = title
	if title == d.slug {
		d.title = strings.ToUpper(title[:1]) + strings.ReplaceAll(title[1:], "-", " ")
	}
	return nil
}

// followPath gives the name of the spec's folder that a path leads to. What is no path stays as it is.
func (d *draft) followPath(typed string) (name string, err error) {
	abs, err := store.Argument(d.w, typed)
	home, below, inSpecs := strings.Cut(abs, "/"+store.Artifacts+"/spec/")
	if inSpecs && err == nil && d.exists(abs) {
		id, file, _ := strings.Cut(below, "/")
		d.home, d.id = world.Join(home), id
		if file != "" && file != locate.PitchFile {
			d.source = abs
		}
		return id, nil
	}
	if strings.HasSuffix(typed, ".md") || strings.Contains(d.w.Slashed(typed), store.Artifacts+"/") {
		return "", diag.Fail("NOT_FOUND", "there is no %s under %s/spec", diag.Quoted(typed), store.Artifacts).
			Remedy("check the path, or give a name such as dark-mode")
	}
	return typed, nil
}
