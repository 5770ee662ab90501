// Package store finds a project's files, reads them within limits, and changes
// them under a lock and atomically.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"
	"unicode/utf8"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/markdown"
	"pocketto/core/base/world"
)

// Limits on any file that we read.
const (
	MaxBytes = 8 << 20
	MaxLines = 100_000
)

const byteOrderMark = "\uFEFF"

// Source is a text file as read.
type Source struct {
	Path string
	Raw  string // the bytes on disk
	Text string // with LF line ends and no byte order mark

	marks []mark // made on the first call of At
}

// ReadBytes returns a file's bytes; found is false when nothing is there.
func ReadBytes(w *world.World, path string) (raw string, found bool, err error) {
	raw, err = w.Read(path, MaxBytes)
	switch {
	case world.Absent(err):
		return "", false, nil
	case world.Is(err, world.TooLarge):
		return "", true, overLimit(path, "is larger than the limit of 8 MiB")
	case world.Is(err, world.IsDirectory), world.Is(err, world.NotRegular):
		return "", true, diag.Fail("NOT_A_FILE", "cannot read this: %v", err).In(path).Remedy("name a regular file")
	}
	return raw, true, err
}

// Read returns a text file, or nil when nothing is there. Text that is not
// UTF-8 is refused with the given code.
func Read(w *world.World, path, code string) (*Source, error) {
	raw, found, err := ReadBytes(w, path)
	if !found || err != nil {
		return nil, err
	}
	return Decode(path, raw, code)
}

// Decode checks and normalises a file's bytes.
func Decode(path, raw, code string) (*Source, error) {
	source := &Source{Path: path, Raw: raw, Text: Normalise(raw)}
	if tooManyLines(source.Text) {
		return nil, overLimit(path, "has more than the limit of 100,000 lines")
	}
	if at := firstUndecodable(source.Text); at >= 0 {
		return nil, diag.Fail(code, "the file is not UTF-8 text").Named("encoding").At(source.At(at)).
			Remedy("save it with the encoding UTF-8 (not UTF-16 or a Windows code page)")
	}
	return source, nil
}

func tooManyLines(text string) bool {
	return len(text) > MaxLines && strings.Count(strings.TrimSuffix(text, "\n"), "\n") >= MaxLines
}

// Normalise removes what differs between editors: the BOM and line ends.
func Normalise(raw string) string {
	text := strings.TrimLeft(raw, byteOrderMark)
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func firstUndecodable(text string) int {
	if utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\uFFFD") {
			return at
		}
	}
	return -1
}

func overLimit(path, problem string) error {
	return diag.Fail("LIMIT_EXCEEDED", "the file %s", problem).In(path).Remedy("split it, or move bulky text to another file")
}

// HasHash reports whether hash is that of this text, however it was saved.
func (s *Source) HasHash(hash string) bool {
	if Hash(s.Raw) == hash {
		return true
	}
	for _, text := range []string{s.Text, strings.ReplaceAll(s.Text, "\n", "\r\n")} {
		if text != s.Raw && Hash(text) == hash || Hash(byteOrderMark+text) == hash {
			return true
		}
	}
	return false
}

// Meaning is a hash that a formatter does not change. It is empty for what is not readable Markdown.
func (s *Source) Meaning() string {
	if !strings.EqualFold(path.Ext(s.Path), ".md") || tooManyLines(s.Text) {
		return ""
	}
	doc, err := markdown.Parse(s.Path, s.Text)
	if err != nil {
		return ""
	}
	return Hash(doc.Meaning())[:32]
}

// Version names a text by its bytes and, unless an earlier release stored it, by its meaning.
type Version struct{ Hash, Meaning string }

// Is reports whether this is that text, however it was saved or formatted.
func (s *Source) Is(v Version) bool {
	return s.HasHash(v.Hash) || v.Meaning != "" && s.Meaning() == v.Meaning
}

// SameMeaning reports whether only a formatter stands between two Markdown texts.
func SameMeaning(a, b string) bool {
	meaning := (&Source{Path: ".md", Text: Normalise(a)}).Meaning()
	return meaning != "" && meaning == (&Source{Path: ".md", Text: Normalise(b)}).Meaning()
}

// Hash is the lower-case hex SHA-256 of the bytes.
func Hash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// NotAnObject is the rule broken by valid JSON of another type.
const NotAnObject = "not-an-object"

// Document is a JSON file whose top level is an object.
type Document struct {
	*jsondoc.Object
	Source *Source
}

// Where is the place of a key's value in the file.
func (d *Document) Where(object *jsondoc.Object, key string) diag.Place {
	return d.Source.At(object.OffsetOf(key))
}

// ReadJSON returns a JSON object, or nil when nothing is there. Anything else
// is refused with the given code and remedy.
func ReadJSON(w *world.World, path, code, remedy string) (*Document, error) {
	source, err := Read(w, path, code)
	if source == nil {
		return nil, err
	}
	return ParseJSON(source, code, remedy)
}

// DecodeJSON is ReadJSON for bytes already read.
func DecodeJSON(path, raw, code, remedy string) (*Document, error) {
	source, err := Decode(path, raw, code)
	if err != nil {
		return nil, err
	}
	return ParseJSON(source, code, remedy)
}

// ParseJSON is ReadJSON for text already decoded.
func ParseJSON(source *Source, code, remedy string) (*Document, error) {
	value, syntax := jsondoc.Parse(source.Text)
	if syntax == nil {
		if object, ok := value.(*jsondoc.Object); ok {
			return &Document{object, source}, nil
		}
		return nil, diag.Fail(code, "the file must hold one JSON object").Named(NotAnObject).At(source.At(0)).Remedy("%s", remedy)
	}
	if at := strings.Index("\n"+source.Text, "\n<<<<<<<"); at >= 0 {
		return nil, diag.Fail(code, "the file holds git conflict markers").Named("conflict-markers").At(source.At(at)).
			Remedy("take one side whole with `git checkout --ours -- %s` or `--theirs`, "+
				"and repeat the other side's commands;\notherwise %s", path.Base(source.Path), remedy)
	}
	return nil, diag.Fail(code, "not valid JSON: %s", syntax.Message).At(source.At(syntax.Offset)).Remedy("%s", remedy)
}
