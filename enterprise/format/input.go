package format

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/enterprise/body"
)

const badInput = "BAD_INPUT"

// input is a file of fields. Reading one that is missing or of another type notes a problem.
type input struct {
	*store.Document
	problems diag.List
	known    []string // the keys that were read
}

func readInput(w *world.World, file string) (*input, error) {
	document, err := store.ReadJSON(w, file, badInput, "write one JSON object")
	if document == nil && err == nil {
		err = diag.Fail("NOT_FOUND", "there is no such file").In(file).Remedy("check the path")
	}
	return &input{Document: document}, err
}

func (in *input) need(ok bool, object *jsondoc.Object, key, what string) {
	if !ok {
		in.problems.Add(diag.Fail(badInput, "%q must be %s", key, what).At(in.Where(object, key)).
			Remedy("add or correct that field"))
	}
}

// field reads a top-level key, and so makes it known.
func (in *input) field(key string) any {
	if !slices.Contains(in.known, key) {
		in.known = append(in.known, key)
	}
	return in.Get(key)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// checkKeys refuses another spelling of a known key. Any other key only gets a
// warning, since pocketto-pi lets its callers pass more than it reads.
func (in *input) checkKeys(object *jsondoc.Object, known ...string) {
	for _, member := range object.Members {
		if slices.Contains(known, member.Key) {
			continue
		}
		problem := diag.Warn("format-key", "%s is not a field, and has no effect", diag.Quoted(member.Key))
		for _, key := range known {
			if strings.EqualFold(separators.Replace(member.Key), key) && !object.Has(key) {
				problem = diag.Fail(badInput, "%s must be spelt %q", diag.Quoted(member.Key), key)
			}
		}
		in.problems.Add(problem.At(in.Where(object, member.Key)).Remedy("the fields are %s", strings.Join(known, ", ")))
	}
}

// either is the key's name, or its older one if only that is there.
func (in *input) either(key, older string) string {
	if in.field(key) == nil && in.Has(older) {
		return older
	}
	return key
}

func (in *input) text(key string) string {
	text, ok := in.field(key).(string)
	in.need(ok, in.Object, key, "a string")
	return text
}

func (in *input) optionalText(key string) string {
	if in.field(key) == nil {
		return ""
	}
	return in.text(key)
}

func (in *input) texts(key string) []string {
	in.need(in.field(key) == nil || in.IsList(key) && len(in.Texts(key)) == len(in.List(key)), in.Object, key,
		"an array of strings")
	return in.Texts(key)
}

func (in *input) number(key string, least int) int {
	n, ok := in.Integer(key)
	in.need(in.field(key) != nil && ok && n >= least, in.Object, key, "a whole number from "+strconv.Itoa(least))
	return n
}

func (in *input) flag(key string) bool {
	set, ok := in.field(key).(bool)
	in.need(ok || in.Get(key) == nil, in.Object, key, "true or false, without quotes")
	return set
}

func (in *input) verdicts() []body.Verdict {
	const key = "verdicts"
	in.need(in.field(key) == nil || in.IsList(key) && len(in.Children(key)) == len(in.List(key)), in.Object, key,
		"an array of objects")
	var verdicts []body.Verdict
	for _, item := range in.Children(key) {
		word, isText := item.Get("verdict").(string)
		in.need(item.Text("task") != "", item, "task", "a string")
		in.need(isText || item.Get("verdict") == nil, item, "verdict", "a string")
		in.checkKeys(item, "task", "verdict")
		verdicts = append(verdicts, body.Verdict{Task: item.Text("task"), Word: word})
	}
	return verdicts
}
