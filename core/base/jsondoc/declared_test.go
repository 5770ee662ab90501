package jsondoc

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

type Kind string

type Inner struct {
	Kind Kind `json:"kind"`
}

func TestAStructBecomesJSONByItsTags(t *testing.T) {
	type outer struct {
		*Inner
		Name     string           `json:"name" empty:"null"`
		Note     string           `json:"note,omitempty"`
		Files    []string         `json:"files"`
		Levels   map[int][]string `json:"levels,omitempty"`
		Stored   *Object          `json:"stored"`
		Untagged string
	}
	for want, value := range map[string]outer{
		`{"name":null,"files":[],"stored":null}`: {Untagged: "only for the text"},
		`{"kind":"fix","name":"a","note":"b","files":["c"],"levels":{"2":[],"10":["d"]},"stored":{"z":1,"a":2}}`: {
			Inner: &Inner{"fix"}, Name: "a", Note: "b", Files: []string{"c"},
			Levels: map[int][]string{10: {"d"}, 2: nil}, Stored: New("z", 1, "a", 2),
		},
	} {
		if got := Compact(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheStandardLibraryReadsBackWhatWasWritten(t *testing.T) {
	type result struct {
		Inner
		Text    string  `json:"text" empty:"null"`
		Count   int     `json:"count,omitempty"`
		Passed  bool    `json:"passed"`
		Child   *Inner  `json:"child"`
		Members []Inner `json:"members"`
	}
	rapid.Check(t, func(t *rapid.T) {
		written := rapid.Make[result]().Draw(t, "result")
		var read result
		if err := json.Unmarshal([]byte(Compact(written)), &read); err != nil || !reflect.DeepEqual(read, written) {
			t.Fatalf("wrote %+v and read %+v (%v)", written, read, err)
		}
	})
}
