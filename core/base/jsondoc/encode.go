package jsondoc

import (
	"reflect"
	"strconv"
	"strings"
)

// Compact encodes a value on one line, without a line end.
func Compact(value any) string {
	var e encoder
	e.value(value, 0)
	return e.String()
}

// Pretty encodes a value as a file: two spaces a level and a final line end.
func Pretty(value any) string {
	e := encoder{pretty: true}
	e.value(value, 0)
	e.WriteByte('\n')
	return e.String()
}

type encoder struct {
	strings.Builder
	pretty bool
}

func (e *encoder) value(value any, depth int) {
	switch v := value.(type) {
	case nil:
		e.WriteString("null")
	case bool:
		e.WriteString(strconv.FormatBool(v))
	case int:
		e.WriteString(strconv.Itoa(v))
	case Number:
		e.WriteString(string(v))
	case string:
		e.text(v)
	case *Object:
		e.object(v, depth)
	case []any:
		e.WriteByte('[')
		for i, item := range v {
			e.separate(i, depth+1)
			e.value(item, depth+1)
		}
		e.end(']', len(v), depth)
	default:
		e.value(plain(reflect.ValueOf(v)), depth)
	}
}

func (e *encoder) object(o *Object, depth int) {
	if o == nil {
		e.WriteString("null")
		return
	}
	e.WriteByte('{')
	for i, member := range o.Members {
		e.separate(i, depth+1)
		e.text(member.Key)
		e.WriteByte(':')
		if e.pretty {
			e.WriteByte(' ')
		}
		e.value(member.Value, depth+1)
	}
	e.end('}', len(o.Members), depth)
}

func (e *encoder) separate(index, depth int) {
	if index > 0 {
		e.WriteByte(',')
	}
	if e.pretty {
		e.WriteByte('\n')
		for range depth {
			e.WriteString("  ")
		}
	}
}

func (e *encoder) end(bracket byte, count, depth int) {
	if count > 0 {
		e.separate(0, depth)
	}
	e.WriteByte(bracket)
}

// text escapes as JavaScript does, which payload hashes depend on.
func (e *encoder) text(s string) {
	const short, letters, hex = "\"\\\b\f\n\r\t", `"\bfnrt`, "0123456789abcdef"
	s = strings.ToValidUTF8(s, "\uFFFD")
	e.WriteByte('"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		e.WriteString(s[start:i])
		start = i + 1
		if at := strings.IndexByte(short, c); at >= 0 {
			e.Write([]byte{'\\', letters[at]})
		} else {
			e.Write([]byte{'\\', 'u', '0', '0', hex[c>>4], hex[c&15]})
		}
	}
	e.WriteString(s[start:])
	e.WriteByte('"')
}
