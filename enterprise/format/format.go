// Package format writes a body to a file, for a skill to hand to gh.
package format

import (
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/enterprise/body"
)

// Written is the result of `format`.
type Written struct {
	diag.Outcome
	Kind        string `json:"kind"`
	BodyFile    string `json:"bodyFile"`
	Marker      string `json:"marker,omitempty"`      // of a task list
	LinkKeyword string `json:"linkKeyword,omitempty"` // of a pull request
	FileWarning *bool  `json:"fileWarning,omitempty"` // likewise
}

// Print gives the file's path.
func (w *Written) Print(text *diag.Text) { text.Line("%s", w.BodyFile) }

// layouts make a body of an input file, and may add to the result.
var layouts = map[string]func(*input, *Written) string{
	"issue": issue, "pr": pull, "comment": comment, "closeout": closeout,
}

func issue(in *input, _ *Written) string {
	return body.Issue{
		Title:      in.text("title"),
		Context:    in.text(in.either("context", "konteks")),
		Approach:   in.text(in.either("technicalApproach", "rencanaTeknis")),
		Criteria:   body.Bullets(in.texts("acceptanceCriteria")),
		OutOfScope: body.Bullets(in.texts(in.either("outOfScope", "diLuarScope"))),
		Spec:       in.optionalText("specMarkdown"),
	}.String()
}

func pull(in *input, result *Written) string {
	described := body.Pull{
		Issue:     in.number("issue", 1),
		Final:     in.flag("finalPhase"),
		What:      in.text("what"),
		Why:       in.text("why"),
		HowToTest: in.text("howToTest"),
	}
	if in.field("fileCount") != nil {
		described.Files = in.number("fileCount", 0)
	}
	tooLarge := described.Files > body.FileLimit
	result.LinkKeyword, result.FileWarning = body.LinkKeyword(described.Final), &tooLarge
	return described.String()
}

func comment(in *input, _ *Written) string {
	summary := body.Summary{Phase: in.number("phase", 1), Verdicts: in.verdicts()}
	in.flag("prLinked") // pocketto-pi's skills pass it, for a checklist that we do not write
	return summary.String()
}

func closeout(in *input, _ *Written) string {
	return body.Closeout(in.text("slug"), in.number("issue", 1), in.number("phases", 1))
}

// Write renders one kind of body, from an input file or from a plan's log.
func Write(w *world.World, kind, planDir, inputFile string) (*Written, error) {
	dir := world.Join(delivery.TemporaryDir(w), "pocketto-body-"+store.NewID())
	result := &Written{Kind: kind, BodyFile: world.Join(dir, "body.md")}
	var text string
	var err error
	switch layout := layouts[kind]; {
	case kind == "tasklist" && planDir != "" && inputFile == "":
		text, err = tasklist(w, planDir)
		result.Marker = body.TasklistMarker
	case layout != nil && planDir == "" && inputFile != "":
		var in *input
		if in, err = readInput(w, w.Abs(inputFile)); err == nil {
			text = layout(in, result)
			in.checkKeys(in.Object, in.known...)
			result.Warnings, err = in.problems, in.problems.Err()
		}
	default:
		err = diag.Fail("USAGE", "`format` takes a kind and what it is made from").
			Remedy("format issue|pr|comment|closeout --input <file>\nformat tasklist <plan_dir>")
	}
	if err != nil {
		return nil, err
	}
	return result, store.WritePrivate(w, result.BodyFile, text)
}

func tasklist(w *world.World, planDir string) (string, error) {
	noLog := diag.Fail("NO_LOG", "there is no %s here", execlog.File).In(w.Abs(planDir)).
		Remedy("give the folder of a plan that has started")
	site, err := locate.Find(w, planDir)
	if err != nil {
		return "", noLog
	}
	log, err := read.Log(w, site.Dir)
	if refusal := diag.Of(err).Lead(); refusal != nil {
		refusal.Code = badInput
	}
	if err != nil {
		return "", err
	}
	if log == nil {
		return "", noLog
	}
	shown, inside := world.Rel(site.Root, site.Dir)
	if !inside || shown == "." {
		shown = path.Base(site.Dir)
	}
	return body.Tasklist(log, shown), nil
}
