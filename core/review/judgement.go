package review

import (
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/jsondoc"
	"pocketto/core/markdown"
	"pocketto/core/store"
)

// InputForm is the shape of a reviewer's answer.
const InputForm = `{"findings": [{"severity": "Critical|Important|Minor", "description": "…", "location": "file:line"}]}`

const badInput = "BAD_REVIEW_INPUT"

// NoteKinds are the lists of a phase's notes that a reviewer supplies, each with the key of its main text.
var NoteKinds = [][2]string{{"obstacles", "summary"}, {"decisions", "decision"}, {"recommendations", "suggestion"}}

// Judgement is all that a reviewer supplies. The rest of a review is derived.
type Judgement struct {
	Findings  []Finding
	Resolved  []string // ids of earlier Minor findings that are fixed
	Strengths []string
	Notes     *jsondoc.Object // by NoteKinds, and free "text"
	ByUser    string          // the user's reason for passing it themselves
}

// Passes reports that nothing forces a fix round.
func (j *Judgement) Passes() bool { return len(Blocking(j.Findings)) == 0 }

// Fingerprint tells a repeat of the same judgement.
func (j *Judgement) Fingerprint() string {
	return store.Hash(jsondoc.Compact([]any{objects(j.Findings), j.Resolved, j.Strengths, j.Notes, j.ByUser}))[:16]
}

// ParseFinding reads "Important: the text".
func ParseFinding(text string) (Finding, error) {
	severity, description, _ := strings.Cut(text, ":")
	f := Finding{Severity: oneOf(severity, Critical, Important, Minor), Description: strings.TrimSpace(description)}
	if f.Severity == "" || f.Description == "" {
		return f, diag.Fail(badInput, "%s is not a finding", diag.Quoted(text)).Remedy(`write "Important: what is wrong", with Critical, Important or Minor`)
	}
	return f, nil
}

// ParseJudgement reads a reviewer's answer. It is strict, because a key or
// severity that was passed over could turn a failure into a pass.
func ParseJudgement(source *store.Source) (*Judgement, error) {
	document, err := store.ParseJSON(unfenced(source), badInput, "write "+InputForm)
	if err != nil {
		return nil, err
	}
	var problems diag.List
	need := func(ok bool, object *jsondoc.Object, key, message string) {
		if !ok {
			problems.Add(diag.Fail(badInput, "%s", message).At(document.Where(object, key)).Remedy("write %s", InputForm))
		}
	}
	texts := func(key string) []string {
		need(document.Get(key) == nil || document.IsList(key) && len(document.Texts(key)) == len(document.List(key)), document.Object, key, `"`+key+`" must be an array of strings`)
		return document.Texts(key)
	}
	for _, member := range document.Members[:min(len(document.Members), 20)] {
		need(slices.Contains([]string{"findings", "resolved", "strengths", "notes"}, member.Key), document.Object, member.Key,
			diag.Quoted(member.Key)+" is not for a reviewer to give; there are findings, resolved, strengths and notes")
	}
	found := document.Children("findings")
	need(document.IsList("findings") && len(found) == len(document.List("findings")), document.Object, "findings", `"findings" must be an array of objects, empty if there are none`)
	need(len(found) <= 200, document.Object, "findings", "there are more than the limit of 200 findings")
	j := &Judgement{Resolved: texts("resolved"), Strengths: texts("strengths"), Notes: jsondoc.New()}
	for _, object := range found[:min(len(found), 200)] {
		f := Finding{
			oneOf(object.Text("severity"), Critical, Important, Minor), strings.TrimSpace(object.Text("description")), object.Text("location"),
			oneOf(object.Text("type"), "missing", "extra", "misunderstanding"), strings.ToUpper(object.Text("task_id")),
		}
		need(f.Severity != "", object, "severity", `"severity" must be Critical, Important or Minor`)
		need(f.Description != "", object, "description", `a finding needs a "description"`)
		need(f.Type != "" || object.Get("type") == nil, object, "type", `"type" must be missing, extra or misunderstanding`)
		f.Description += extras(object)
		j.Findings = append(j.Findings, f)
	}
	need(j.readNotes(document.Object), document.Object, "notes", `"notes" must be text, or an object of obstacles, decisions and recommendations, each an array`)
	return j, problems.Err()
}

// extras words what a finding has no field for, such as a suggested fix, so that the implementer still gets it.
func extras(finding *jsondoc.Object) string {
	var text strings.Builder
	for _, member := range finding.Members {
		value, isText := member.Value.(string)
		if !isText {
			value = jsondoc.Compact(member.Value)
		}
		if member.Value != nil && (!isText || !slices.Contains([]string{"severity", "description", "location", "type", "task_id"}, member.Key)) {
			text.WriteString("; " + member.Key + ": " + value)
		}
	}
	return text.String()
}

// unfenced blanks the code fence that a model tends to put around its answer, keeping line numbers.
func unfenced(source *store.Source) *store.Source {
	first, rest, _ := strings.Cut(strings.TrimSpace(source.Text), "\n")
	end := strings.LastIndexByte(rest, '\n')
	if end < 0 || !markdown.FenceMarks(first).ClosedBy(rest[end+1:]) {
		return source
	}
	return &store.Source{Path: source.Path, Text: source.Text[:strings.Index(source.Text, first)] + "\n" + rest[:end]}
}

func (j *Judgement) readNotes(document *jsondoc.Object) (ok bool) {
	notes := document.Child("notes")
	if notes == nil {
		j.Notes.SetText("text", strings.TrimSpace(document.Text("notes")+strings.Join(document.Texts("notes"), "\n")))
		_, isText := document.Get("notes").(string)
		return isText || document.Get("notes") == nil || document.IsList("notes") && len(document.Texts("notes")) == len(document.List("notes"))
	}
	for _, kind := range NoteKinds {
		for _, item := range notes.List(kind[0]) {
			note, _ := item.(*jsondoc.Object)
			if text, isText := item.(string); isText {
				note = jsondoc.New(kind[1], text)
			}
			if note.Text(kind[1]) == "" {
				return false
			}
			j.Notes.Append(kind[0], note)
		}
	}
	return !slices.ContainsFunc(notes.Members, func(m jsondoc.Member) bool {
		return !notes.IsList(m.Key) || !slices.ContainsFunc(NoteKinds, func(kind [2]string) bool { return kind[0] == m.Key })
	})
}

// withCarried adds the earlier Minor findings that the reviewer neither repeated nor resolved.
func (j *Judgement) withCarried(earlier []Finding) []Finding {
	findings := slices.Clone(j.Findings)
	for _, minor := range Minors(earlier) {
		resolved := slices.ContainsFunc(j.Resolved, func(name string) bool { return strings.EqualFold(name, minor.ID()) || name == minor.Description })
		if !resolved && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Description == minor.Description }) {
			findings = append(findings, minor)
		}
	}
	return findings
}
