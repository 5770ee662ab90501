// Package reconcile compares the findings that were posted with the current ones.
package reconcile

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

type records map[string]*jsondoc.Object

// Reconciled is the result of `reconcile`. Its records are the caller's, passed on whole.
type Reconciled struct {
	diag.Outcome
	Resolve []*jsondoc.Object `json:"resolve"`
	Post    []*jsondoc.Object `json:"post"`
	Keep    []*jsondoc.Object `json:"keep"`
}

// Print gives the totals, and a line to each finding.
func (r *Reconciled) Print(text *diag.Text) {
	text.Line("%d to resolve, %d to post, %d to keep.", len(r.Resolve), len(r.Post), len(r.Keep))
	list := func(verb string, records []*jsondoc.Object) {
		for _, record := range records {
			text.Line("  %-7s  %s", verb, record.Text("fingerprint"))
		}
	}
	list("resolve", r.Resolve)
	list("post", r.Post)
	list("keep", r.Keep)
}

// Files says which findings to resolve, post and keep.
func Files(w *world.World, priorFile, newFile string) (*Reconciled, error) {
	prior, priorKeys, err := read(w, w.Abs(priorFile))
	if err != nil {
		return nil, err
	}
	current, currentKeys, err := read(w, w.Abs(newFile))
	if err != nil {
		return nil, err
	}
	result := &Reconciled{}
	for _, key := range priorKeys {
		if current[key] == nil {
			result.Resolve = append(result.Resolve, prior[key])
		}
	}
	for _, key := range currentKeys {
		record, earlier := current[key], prior[key]
		if earlier == nil {
			result.Post = append(result.Post, record)
			continue
		}
		if record.Get("thread") == nil && earlier.Has("thread") {
			record.Set("thread", earlier.Get("thread"))
		}
		result.Keep = append(result.Keep, record)
	}
	return result, nil
}

// read returns the first record of each fingerprint, and the fingerprints in order.
func read(w *world.World, file string) (records, []string, error) {
	const remedy = `write an array such as [{"fingerprint": "ff34a6073e28afa4"}]`
	source, err := store.Read(w, file, "BAD_INPUT")
	if err != nil {
		return nil, nil, err
	}
	if source == nil {
		return nil, nil, diag.Fail("NOT_FOUND", "there is no such file").In(file).Remedy("check the path")
	}
	value, syntax := jsondoc.Parse(source.Text)
	if syntax != nil {
		return nil, nil, diag.Fail("BAD_INPUT", "not valid JSON: %s", syntax.Message).At(source.At(syntax.Offset)).
			Remedy(remedy)
	}
	list, isList := value.([]any)
	if !isList {
		return nil, nil, diag.Fail("BAD_INPUT", "this is not an array").At(source.At(0)).Remedy(remedy)
	}
	found := records{}
	var keys []string
	for i, item := range list {
		record, _ := item.(*jsondoc.Object)
		key := record.Text("fingerprint")
		if key == "" {
			return nil, nil, diag.Fail("BAD_INPUT", `record %d has no "fingerprint" string`, i+1).
				At(source.At(record.OffsetOf("fingerprint"))).Remedy(remedy)
		}
		if found[key] == nil {
			found[key], keys = record, append(keys, key)
		}
	}
	slices.Sort(keys)
	return found, keys, nil
}
