package journal

import "pocketto/core/store"

// An event holds the hash of a file's bytes, which adapters check and so cannot
// change. Beside the events, the journal keeps the meaning that each hash had.
const meaningsKey = "meanings"

// NoteMeaning lets the events that hold a text's hash vouch for it after a formatter too.
func (j *Journal) NoteMeaning(source *store.Source) {
	if meaning := source.Meaning(); meaning != "" {
		j.EnsureChild(meaningsKey).Set(store.Hash(source.Raw), meaning)
	}
}

// Version is the text that an artifact's hash stands for.
func (j *Journal) Version(hash string) store.Version {
	return store.Version{Hash: hash, Meaning: j.Child(meaningsKey).Text(hash)}
}
