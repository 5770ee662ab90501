package lifecycle

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
)

func findMeta(w *world.World, dir, field string) (*locate.Site, []string, error) {
	keys := strings.Split(field, ".")
	hasBlank := slices.ContainsFunc(keys, func(key string) bool { return strings.TrimSpace(key) == "" })
	if hasBlank || len(keys) >= jsondoc.MaxDepth {
		return nil, nil, diag.Fail("META_BAD_FIELD", "%s is not a field", diag.Quoted(field)).
			Remedy("write keys joined by dots, such as github_issue.number")
	}
	site, err := locate.FindSpecDir(w, dir, "NOT_FOUND")
	return site, keys, err
}

func readMeta(site *locate.Site) (*jsondoc.Object, error) {
	file := site.Path(journal.MetaFile)
	if inside, err := store.ReallyWithin(site.W, site.Dir, file); err != nil && !world.Absent(err) {
		return nil, err
	} else if err == nil && !inside {
		return nil, diag.Fail("META_OUTSIDE_FOLDER", "this is a link to a file outside its folder").In(file).
			Remedy("put the file itself there")
	}
	meta := jsondoc.New("slug", nil, "github_issue", jsondoc.New(), "phases", jsondoc.New(), "external_tracker", nil)
	document, err := store.ReadJSON(site.W, file, "META_CORRUPT", "correct it, or recover it from git")
	if document != nil {
		defaults := meta.Members
		for _, member := range document.Members {
			if at := slices.IndexFunc(defaults, func(m jsondoc.Member) bool { return m.Key == member.Key }); at >= 0 {
				meta.Members[at] = member
			} else {
				meta.Members = append(meta.Members, member)
			}
		}
	}
	return meta, err
}

// MetaField is the result of `meta get` and `meta set`.
type MetaField struct {
	diag.Outcome
	Dir      string `json:"dir"`
	MetaPath string `json:"metaPath"`
	Field    string `json:"field"`
	Value    any    `json:"value"` // any JSON

	written bool
}

// Print gives the value as JSON. One that is not there is an empty line.
func (m *MetaField) Print(text *diag.Text) {
	switch {
	case m.written:
		text.Line("%s = %s", m.Field, jsondoc.Compact(m.Value))
	case m.Value == nil:
		text.Line("")
	default:
		text.Line("%s", jsondoc.Compact(m.Value))
	}
}

func metaField(site *locate.Site, field string, value any) *MetaField {
	file := path.Join(site.W.Slashed(site.Typed), journal.MetaFile)
	return &MetaField{Dir: site.Typed, MetaPath: file, Field: field, Value: value}
}

// GetMeta reads one field of a folder's .pocket-meta.json.
func GetMeta(w *world.World, dir, field string) (*MetaField, error) {
	site, keys, err := findMeta(w, dir, field)
	if err != nil {
		return nil, err
	}
	meta, err := readMeta(site)
	if err != nil {
		return nil, err
	}
	var value any = meta
	for _, key := range keys {
		object, _ := value.(*jsondoc.Object)
		list, _ := value.([]any)
		value = object.Get(key)
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(list) {
			value = list[index]
		}
	}
	return metaField(site, field, value), nil
}

// SetMeta writes one field. The value is JSON if it parses and asString is not set.
func SetMeta(w *world.World, dir, field, text string, asString bool) (*MetaField, error) {
	site, keys, err := findMeta(w, dir, field)
	if err != nil {
		return nil, err
	}
	value, syntax := jsondoc.Parse(text)
	if syntax != nil && !asString && json.Valid([]byte(text)) {
		return nil, diag.Fail("META_BAD_VALUE", "the value is JSON that cannot be kept: %s", syntax.Message).
			Remedy("correct it, or store it as text with --string")
	}
	// A commit id such as 1234e56 is also a JSON number, and is meant as text.
	isCommitID := len(text) >= 7 && strings.Contains(text, "e") && strings.Trim(text, "0123456789e") == ""
	if syntax != nil || asString || isCommitID {
		value = text
	}
	folder, err := store.SpecGuard.Lock(w, site.Dir)
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	meta, err := readMeta(site)
	if err != nil {
		return nil, err
	}
	parent := meta
	for i, key := range keys[:len(keys)-1] {
		if parent.Get(key) != nil && parent.Child(key) == nil {
			const message = "%s holds a value that this would destroy"
			return nil, diag.Fail("META_NOT_AN_OBJECT", message, strings.Join(keys[:i+1], ".")).
				In(site.Path(journal.MetaFile)).
				Remedy("set that field as a whole")
		}
		parent = parent.EnsureChild(key)
	}
	parent.Set(keys[len(keys)-1], value)
	content := jsondoc.Pretty(meta)
	if _, syntax := jsondoc.Parse(content); syntax != nil {
		return nil, diag.Fail("LIMIT_EXCEEDED", "the file would be %s", syntax.Message).In(site.Path(journal.MetaFile)).
			Remedy("store less")
	}
	result := metaField(site, field, value)
	result.written = true
	return result, folder.Write(journal.MetaFile, content)
}
