package journal

import (
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

// MeaningsFile lies beside the journal. An event holds the hash of a file's bytes,
// which adapters check and so cannot change; this gives the meaning that each hash had.
const MeaningsFile = "meanings.json"

// DecodeMeanings passes over a damaged file: without it, events vouch for the bytes alone.
func (j *Journal) DecodeMeanings(raw string) {
	document, err := store.DecodeJSON(MeaningsFile, raw, corrupt, recovery)
	if err == nil {
		j.meanings = document.Object
	}
}

// EncodeMeanings is the file's new content, if a meaning was noted since it was read.
func (j *Journal) EncodeMeanings() (content string, changed bool) {
	if !j.meaningAdded {
		return "", false
	}
	return jsondoc.Pretty(j.meanings), true
}

// NoteMeaning lets the events that hold a text's hash vouch for it after a formatter too.
func (j *Journal) NoteMeaning(source *store.Source) {
	hash, meaning := store.Hash(source.Raw), source.Meaning()
	if meaning != j.meanings.Text(hash) {
		j.meanings, j.meaningAdded = jsondoc.New().Merge(j.meanings).Set(hash, meaning), true
	}
}

// Version is the text that an artifact's hash stands for.
func (j *Journal) Version(hash string) store.Version {
	return store.Version{Hash: hash, Meaning: j.meanings.Text(hash)}
}
