package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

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
	p := parser{data: []byte(text)}
	// jsonparser accepts much that is malformed, so validation goes first.
	if !json.Valid(p.data) {
		return nil, explain(p.data)
	}
	raw, kind, _, err := jsonparser.Get(p.data)
	if err != nil {
		return nil, &SyntaxError{Message: err.Error()}
	}
	value := p.value(raw, kind, 0)
	return value, p.failure
}

// explain finds the fault. Indent is the smallest part of encoding/json that
// reports an offset.
func explain(data []byte) *SyntaxError {
	var syntax *json.SyntaxError
	if err := json.Indent(&bytes.Buffer{}, data, "", ""); !errors.As(err, &syntax) {
		return &SyntaxError{Message: "invalid JSON"}
	}
	return &SyntaxError{Offset: max(int(syntax.Offset)-1, 0), Message: syntax.Error()}
}

type parser struct {
	data    []byte
	values  int
	failure *SyntaxError
}

// offset works because jsonparser returns slices of its input.
func (p *parser) offset(raw []byte) int { return cap(p.data) - cap(raw) }

func (p *parser) fail(raw []byte, message string) {
	if p.failure == nil {
		p.failure = &SyntaxError{Offset: p.offset(raw), Message: message}
	}
}

func (p *parser) value(raw []byte, kind jsonparser.ValueType, depth int) any {
	if p.values++; p.values > MaxValues {
		p.fail(raw, "more than the limit of "+strconv.Itoa(MaxValues)+" values")
	}
	if depth == MaxDepth && (kind == jsonparser.Object || kind == jsonparser.Array) {
		p.fail(raw, "nested deeper than the limit of "+strconv.Itoa(MaxDepth)+" levels")
	}
	if p.failure != nil {
		return nil
	}
	switch kind {
	case jsonparser.Object:
		return p.object(raw, depth+1)
	case jsonparser.Array:
		return p.array(raw, depth+1)
	case jsonparser.String:
		text, err := jsonparser.ParseString(raw)
		if err != nil {
			p.fail(raw, `a \u escape is half of a surrogate pair`)
		}
		return text
	case jsonparser.Number:
		return Number(raw)
	case jsonparser.Boolean:
		return raw[0] == 't'
	}
	return nil
}

func (p *parser) array(raw []byte, depth int) []any {
	list := []any{}
	_, err := jsonparser.ArrayEach(raw, func(item []byte, kind jsonparser.ValueType, _ int, _ error) {
		if value := p.value(item, kind, depth); p.failure == nil {
			list = append(list, value)
		}
	})
	if err != nil {
		p.fail(raw, err.Error())
	}
	return list
}

func (p *parser) object(raw []byte, depth int) *Object {
	object := &Object{Offset: p.offset(raw)}
	seen := map[string]bool{}
	err := jsonparser.ObjectEach(raw, func(rawKey, item []byte, kind jsonparser.ValueType, _ int) error {
		key := string(rawKey)
		if seen[key] {
			p.fail(item, "the key "+Compact(key)+" appears twice")
		}
		seen[key] = true
		object.Members = append(object.Members, Member{key, p.value(item, kind, depth), p.offset(item)})
		if p.failure != nil {
			return p.failure
		}
		return nil
	})
	if err != nil {
		p.fail(raw, err.Error())
	}
	return object
}
