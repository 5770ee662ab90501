package jsondoc

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzParse holds the reader and both encoders to encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"header": {"pipeline": 5, "x": null}, "phases": [{"tasks": []}, {}]}`, `[1.50, -0, 1e400, true, [[]], ""]`,
		`{"\u00e9\n": "\ud83d\ude00 \\ \" \/ \u0000 <&> \u2028", "": 0}`, `{"a": 1, "\u0061": 2}`, `{"a": 1,}`, ` 7 `,
		`"\ud83d"`, `"\ud83d\u0041"`, `"\ude00\ude00"`, `{"\ud83d\ue000": 1}`, `"\\ud83d"`,
		strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("files are checked for their encoding before they are parsed")
		}
		value, failure := Parse(text)
		if failure != nil {
			if failure.Offset < 0 || failure.Offset > len(text) {
				t.Fatalf("offset %d is outside the text", failure.Offset)
			}
			stricter := strings.Contains(failure.Message, "twice") || strings.Contains(failure.Message, "limit")
			if json.Valid([]byte(text)) && !stricter {
				t.Fatalf("valid JSON was refused: %v", failure)
			}
			return
		}
		checkOffsets(t, text, value)
		for _, encoded := range []string{Compact(value), Pretty(value)} {
			if !reflect.DeepEqual(decode(t, encoded), decode(t, text)) {
				t.Fatalf("%s became %s", text, encoded)
			}
		}
	})
}

// checkOffsets requires each member's value to stand at its offset.
func checkOffsets(t *testing.T, text string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			checkOffsets(t, text, item)
		}
	case *Object:
		for _, member := range append([]Member{{Value: value, Offset: value.Offset}}, value.Members...) {
			var there json.RawMessage
			_ = json.NewDecoder(strings.NewReader(text[member.Offset:])).Decode(&there)
			if !reflect.DeepEqual(decode(t, string(there)), decode(t, Compact(member.Value))) {
				t.Fatalf("%q is not at offset %d of %s", member.Key, member.Offset, text)
			}
		}
		for _, member := range value.Members {
			checkOffsets(t, text, member.Value)
		}
	}
}

func decode(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || !json.Valid([]byte(text)) {
		t.Fatalf("%q is not JSON: %v", text, err)
	}
	return value
}
