package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/buger/jsonparser"
)

// Limits on one document.
const (
	MaxDepth  = 64
	MaxValues = 200_000
)

// SyntaxError is text that is not one unambiguous JSON value.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse reads one JSON value.
func Parse(text string) (any, *SyntaxError) {
	var p parser
	data := []byte(text)
	// jsonparser accepts much that is malformed, so validation goes first.
	if !json.Valid(data) {
		return nil, explain(data)
	}
	raw, kind, end, err := jsonparser.Get(data)
	if err != nil {
		return nil, &SyntaxError{Message: err.Error()}
	}
	value := p.value(raw, kind, start(raw, kind, end), 0)
	return value, p.failure
}

// explain finds the fault. Indent is the smallest part of encoding/json that
// reports an offset.
func explain(data []byte) *SyntaxError {
	var syntax *json.SyntaxError
	if err := json.Indent(&bytes.Buffer{}, data, "", ""); !errors.As(err, &syntax) {
		return &SyntaxError{Message: "invalid JSON"}
	}
	at := max(int(syntax.Offset)-1, 0)
	// encoding/json names the first byte of a character as if it were the whole.
	switch r, _ := utf8.DecodeRune(data[at:]); {
	case r >= '‘' && r <= '„':
		return &SyntaxError{Offset: at, Message: `this is a typographic quote, and JSON needs the plain "`}
	case r >= utf8.RuneSelf && r != utf8.RuneError:
		return &SyntaxError{Offset: at, Message: "the character " + strconv.QuoteRuneToASCII(r) + " cannot stand outside a string"}
	}
	return &SyntaxError{Offset: at, Message: syntax.Error()}
}

type parser struct {
	values  int
	failure *SyntaxError
}

// start is where a value begins, given where it ends. jsonparser strips a string's quotes.
func start(raw []byte, kind jsonparser.ValueType, end int) int {
	if kind == jsonparser.String {
		end -= len(`""`)
	}
	return end - len(raw)
}

func (p *parser) fail(at int, message string) {
	if p.failure == nil {
		p.failure = &SyntaxError{Offset: at, Message: message}
	}
}

func (p *parser) value(raw []byte, kind jsonparser.ValueType, at, depth int) any {
	p.values++
	if p.values > MaxValues {
		p.fail(at, "more than the limit of "+strconv.Itoa(MaxValues)+" values")
	}
	if depth == MaxDepth && (kind == jsonparser.Object || kind == jsonparser.Array) {
		p.fail(at, "nested deeper than the limit of "+strconv.Itoa(MaxDepth)+" levels")
	}
	if p.failure != nil {
		return nil
	}
	switch kind {
	case jsonparser.Object:
		return p.object(raw, at, depth+1)
	case jsonparser.Array:
		return p.array(raw, at, depth+1)
	case jsonparser.String:
		text, err := jsonparser.ParseString(raw)
		if err != nil {
			p.fail(at, `a \u escape is half of a surrogate pair`)
		}
		return text
	case jsonparser.Number:
		return Number(raw)
	case jsonparser.Boolean:
		return raw[0] == 't'
	default:
		return nil
	}
}

func (p *parser) array(raw []byte, at, depth int) []any {
	list := []any{}
	_, err := jsonparser.ArrayEach(raw, func(item []byte, kind jsonparser.ValueType, offset int, _ error) {
		if value := p.value(item, kind, start(item, kind, at+offset+len(item)), depth); p.failure == nil {
			list = append(list, value)
		}
	})
	if err != nil {
		p.fail(at, err.Error())
	}
	return list
}

func (p *parser) object(raw []byte, at, depth int) *Object {
	object := &Object{Offset: at}
	seen := map[string]bool{}
	err := jsonparser.ObjectEach(raw, func(rawKey, item []byte, kind jsonparser.ValueType, end int) error {
		key, itemAt := string(rawKey), start(item, kind, at+end)
		if seen[key] {
			p.fail(itemAt, "the key "+Compact(key)+" appears twice")
		}
		seen[key] = true
		object.Members = append(object.Members, Member{key, p.value(item, kind, itemAt, depth), itemAt})
		if p.failure != nil {
			return p.failure
		}
		return nil
	})
	if err != nil {
		p.fail(at, err.Error())
	}
	return object
}
