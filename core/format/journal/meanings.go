package journal

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// MeaningsFile lies beside the journal. An event holds the hash of a file's bytes,
// which adapters check and so cannot change; this gives the meaning that each hash had.
const MeaningsFile = "meanings.json"

// ReadMeanings passes over a damaged file: without it, events vouch for the bytes alone.
func (j *Journal) ReadMeanings(w *world.World, specDir string) error {
	document, err := store.ReadJSON(w, world.Join(specDir, MeaningsFile), Corrupt, Recovery)
	if document != nil {
		j.meanings = document.Object
	}
	if isDamaged := len(diag.Of(err)) > 0; isDamaged {
		return nil
	}
	return err
}

func (j *Journal) SaveMeanings(folder *store.Folder) error {
	if !j.meaningAdded {
		return nil
	}
	return folder.Write(MeaningsFile, jsondoc.Pretty(j.meanings))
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
