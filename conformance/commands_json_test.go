package conformance

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func assertJSON(ts *testscript.TestScript, negated bool, args []string) {
	file := "stdout"
	if len(args) > 1 && args[0] == "-file" {
		file, args = args[1], args[2:]
	}
	if len(args) < 1 || len(args) > 2 {
		ts.Fatalf("usage: [!] json [-file FILE] path [expected]")
	}
	value, found := lookUp(ts, file, args[0])
	switch {
	case len(args) == 1 && negated:
		if found {
			ts.Fatalf("%s exists and is %s", args[0], value)
		}
	case !found:
		ts.Fatalf("%s has no %s", file, args[0])
	case len(args) == 1:
	case negated && value == args[1]:
		ts.Fatalf("%s is %s, want anything else", args[0], value)
	case !negated && value != args[1]:
		ts.Fatalf("%s is %s, want %s", args[0], value, args[1])
	}
}

func capture(ts *testscript.TestScript, args []string) {
	value, found := lookUp(ts, "stdout", args[1])
	if !found {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], value)
}

// lookUp works on raw messages, which keep the order of keys.
func lookUp(ts *testscript.TestScript, file, path string) (text string, found bool) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(ts.ReadFile(file))); err != nil {
		ts.Fatalf("%s is not JSON: %v", file, err)
	}
	value := json.RawMessage(compact.Bytes())
	for step := range strings.SplitSeq(path, ".") {
		if value, found = members(ts, value)[step]; !found {
			return "", false
		}
	}
	if value[0] != '"' {
		return string(value), true
	}
	ts.Check(json.Unmarshal(value, &text))
	return text, true
}

// members returns what an object or array holds by key or index, and its length as #.
func members(ts *testscript.TestScript, value json.RawMessage) map[string]json.RawMessage {
	byName := map[string]json.RawMessage{}
	switch value[0] {
	case '{':
		ts.Check(json.Unmarshal(value, &byName))
	case '[':
		var items []json.RawMessage
		ts.Check(json.Unmarshal(value, &items))
		for i, item := range items {
			byName[strconv.Itoa(i)] = item
		}
	default:
		return nil
	}
	byName["#"] = json.RawMessage(strconv.Itoa(len(byName)))
	return byName
}
