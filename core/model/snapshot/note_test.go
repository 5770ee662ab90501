package snapshot

import (
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

func TestAStoredNoteIsReadAndWrittenBackWhole(t *testing.T) {
	for name, stored := range map[string]string{
		"new": `{"plan":"docs/p","ready":false}`,
		"full": `{"plan":"docs/p","ready":true,"made":["1f build/a b"],"provided":{".env":"3 then"},"merging":"a1",` +
			`"conflict":{"tip":"b2","files":["x.go"]},"rejected":{"tip":"c3","head":"d4","reason":"no"}}`,
	} {
		document, err := store.ParseJSON(&store.Source{Raw: stored, Text: stored}, "", "")
		if document == nil {
			t.Fatal(err)
		}
		if got, want := DecodeNote(document.Object).Encode(), jsondoc.Pretty(document.Object); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
