package review

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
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
	Answers   []Question      // as given: only the ids and the answers

	answered []Question // see Answering
}

// Passes reports that nothing forces a fix round.
func (j *Judgement) Passes() bool { return len(Blocking(j.Findings)) == 0 }

// Fingerprint tells a repeat of the same judgement.
func (j *Judgement) Fingerprint() string {
	parts := []any{objects(j.Findings), j.Resolved, j.Strengths, j.Notes, j.ByUser}
	for _, given := range j.Answers {
		parts = append(parts, given.ID, given.Answer)
	}
	return store.Hash(jsondoc.Compact(parts))[:16]
}

// ParseFinding reads "Important: the text".
func ParseFinding(text string) (Finding, error) {
	severity, description, _ := strings.Cut(text, ":")
	f := Finding{Severity: severityOf(severity), Description: strings.TrimSpace(description)}
	if f.Severity == "" || f.Description == "" {
		return f, diag.Fail(badInput, "%s is not a finding", diag.Quoted(text)).
			Remedy(`write "Important: what is wrong", with Critical, Important or Minor`)
	}
	return f, nil
}

const maxFindings, maxAnswered = 200, 1000

// Keys whose text is kept among the notes.
var remarkKeys = []string{"summary", "comment", "comments", "conclusion", "reasoning"}

// ParseJudgement reads a reviewer's answer. It refuses what it cannot be sure
// of, because a key or severity that was passed over could turn a failure into a pass.
func ParseJudgement(source *store.Source) (*Judgement, error) {
	found, err := findAnswer(source)
	if err != nil {
		return nil, err
	}
	r := &reading{answer: found}
	redactAll(r.Object)
	j := &Judgement{
		Findings: r.findings(), Resolved: r.texts("resolved"), Strengths: r.texts("strengths"), Notes: jsondoc.New(),
	}
	r.answers(j)
	r.need(j.readNotes(r.Object), r.Object, "notes",
		`"notes" must be text, or an object of obstacles, decisions and recommendations, each an array`)
	for _, member := range r.Members[:min(len(r.Members), 20)] {
		r.otherKey(member, j)
	}
	j.addRemark(secret.Redact(withoutFences(r.prose)))
	if line := objection(j.Notes.Text("text")); line != "" && j.Passes() {
		r.problems.Add(diag.Fail(badInput, "no finding forces a fix, but the answer also says %s", diag.Quoted(line)).
			At(r.Where(r.Object, "findings")).
			Remedy("give each objection as a Critical or Important finding, or take it out; " +
				"if the work was not reviewed, review it first"))
	}
	return j, r.problems.Err()
}

func (j *Judgement) addRemark(text string) {
	j.Notes.SetText("text", strings.TrimSpace(j.Notes.Text("text")+"\n"+text))
}

var emptyFences = strings.NewReplacer("```json\n\n\n```", "", "```\n\n\n```", "")

// withoutFences drops the code fence that held the answer.
func withoutFences(prose string) string { return strings.TrimSpace(emptyFences.Replace(prose)) }

// claimsToBlock is the key with which a finding says that it must be fixed, or empty.
func claimsToBlock(finding *jsondoc.Object) string {
	for _, member := range finding.Members {
		key := strings.ReplaceAll(wordsOf(member.Key), " ", "")
		isSet := slices.Contains([]string{"true", "yes"}, wordsOf(jsondoc.Compact(member.Value)))
		if isSet && slices.Contains(blockingKeys, key) {
			return member.Key
		}
	}
	return ""
}

var blockingKeys = []string{"blocking", "isblocking", "blocker", "blocks", "blocksmerge", "mustfix", "required"}

// reading collects all that is wrong with an answer.
type reading struct {
	*answer
	problems diag.List
}

func (r *reading) refuse(object *jsondoc.Object, key, message string) {
	r.problems.Add(diag.Fail(badInput, "%s", message).At(r.Where(object, key)).Remedy("write %s", InputForm))
}

func (r *reading) need(ok bool, object *jsondoc.Object, key, message string) {
	if !ok {
		r.refuse(object, key, message)
	}
}

func (r *reading) texts(key string) []string {
	allText := r.IsList(key) && len(r.Texts(key)) == len(r.List(key))
	r.need(r.Get(key) == nil || allText, r.Object, key, `"`+key+`" must be an array of strings`)
	return r.Texts(key)
}

func (r *reading) findings() []Finding {
	objects := r.Children("findings")
	allObjects := r.IsList("findings") && len(objects) == len(r.List("findings"))
	r.need(allObjects, r.Object, "findings", `"findings" must be an array of objects, empty if there are none`)
	r.need(len(objects) <= maxFindings, r.Object, "findings", "there are more than the limit of 200 findings")
	var findings []Finding
	for _, object := range objects[:min(len(objects), maxFindings)] {
		f := Finding{
			Severity: severityOf(object.Text("severity")), Description: strings.TrimSpace(object.Text("description")),
			Location: object.Text("location"), Task: strings.ToUpper(object.Text("task_id")),
			Type: oneOf(object.Text("type"), "missing", "extra", "misunderstanding"),
		}
		r.need(f.Severity != "", object, "severity", `"severity" must be Critical, Important or Minor`)
		r.need(f.Description != "", object, "description", `a finding needs a "description"`)
		if key := claimsToBlock(object); key != "" && f.Severity == Minor {
			r.refuse(object, key, "a Minor finding never blocks: make it Important, or take out "+diag.Quoted(key))
		}
		f.Description += extras(object, f)
		findings = append(findings, f)
	}
	return findings
}

func (r *reading) answers(j *Judgement) {
	const form = `"answers" must be an object with a string for each question's id`
	answers := r.Child("answers")
	if answers == nil {
		isEmpty := r.Get("answers") == nil || r.IsList("answers") && len(r.List("answers")) == 0
		r.need(isEmpty, r.Object, "answers", form)
		return
	}
	if len(answers.Members) > maxAnswered {
		r.refuse(r.Object, "answers", "there are more than the limit of 1000 answers")
		return
	}
	for _, member := range answers.Members {
		text, isText := member.Value.(string)
		r.need(isText, answers, member.Key, form)
		j.Answers = append(j.Answers, newAnswer(member.Key, text))
	}
}

// otherKey takes a remark, and a verdict that the findings bear out. Any other key may hide findings.
func (r *reading) otherKey(member jsondoc.Member, j *Judgement) {
	key := member.Key
	text, isText := member.Value.(string)
	switch {
	case slices.Contains([]string{"findings", "answers", "resolved", "strengths", "notes"}, key):
	case slices.Contains(remarkKeys, key) && (isText || member.Value == nil):
		j.addRemark(text)
	case slices.Contains(verdictKeys, key):
		passes, known := verdictWords[wordsOf(jsondoc.Compact(member.Value))]
		r.need(known && passes == j.Passes(), r.Object, key, diag.Quoted(key)+" does not say what the findings do")
	default:
		r.refuse(r.Object, key,
			diag.Quoted(key)+" is not for a reviewer to give; there are findings, answers, resolved, strengths and notes")
	}
}

// extras words what a finding has no field for, such as a suggested fix, so that the implementer still gets it.
func extras(object *jsondoc.Object, f Finding) string {
	var text strings.Builder
	for _, member := range object.Members {
		value, isText := member.Value.(string)
		if !isText {
			value = jsondoc.Compact(member.Value)
		}
		hasField := slices.Contains([]string{"severity", "description", "location", "task_id"}, member.Key) ||
			member.Key == "type" && f.Type != ""
		if member.Value != nil && (!isText || !hasField) {
			text.WriteString("; " + member.Key + ": " + value)
		}
	}
	return text.String()
}

// redactAll takes the secrets out of every key and string of a value, in place.
func redactAll(value any) any {
	switch value := value.(type) {
	case string:
		return secret.Redact(value)
	case []any:
		for i, item := range value {
			value[i] = redactAll(item)
		}
	case *jsondoc.Object:
		for i, member := range value.Members {
			value.Members[i].Key, value.Members[i].Value = secret.Redact(member.Key), redactAll(member.Value)
		}
	}
	return value
}

func (j *Judgement) readNotes(document *jsondoc.Object) (ok bool) {
	notes := document.Child("notes")
	if notes == nil {
		j.Notes.SetText("text", strings.TrimSpace(document.Text("notes")+strings.Join(document.Texts("notes"), "\n")))
		_, isText := document.Get("notes").(string)
		allTexts := document.IsList("notes") && len(document.Texts("notes")) == len(document.List("notes"))
		return isText || document.Get("notes") == nil || allTexts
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
		namesIt := func(name string) bool { return strings.EqualFold(name, minor.ID()) || name == minor.Description }
		resolved := slices.ContainsFunc(j.Resolved, namesIt)
		if !resolved && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Description == minor.Description }) {
			findings = append(findings, minor)
		}
	}
	return findings
}
