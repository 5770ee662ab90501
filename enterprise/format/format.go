// Package format writes a body to a file, for a skill to hand to gh.
package format

import (
	"path"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/enterprise/body"
)

var layouts = map[string]func(in *input, data *jsondoc.Object) string{
	"issue": func(in *input, _ *jsondoc.Object) string {
		return body.Issue{
			Title: in.text("title"), Context: in.text(in.either("context", "konteks")), Approach: in.text(in.either("technicalApproach", "rencanaTeknis")),
			Criteria: body.Bullets(in.texts("acceptanceCriteria")), OutOfScope: body.Bullets(in.texts(in.either("outOfScope", "diLuarScope"))), Spec: in.optionalText("specMarkdown"),
		}.String()
	},
	"pr": func(in *input, data *jsondoc.Object) string {
		pull := body.Pull{Issue: in.number("issue", 1), Final: in.flag("finalPhase"), What: in.text("what"), Why: in.text("why"), HowToTest: in.text("howToTest")}
		if in.field("fileCount") != nil {
			pull.Files = in.number("fileCount", 0)
		}
		data.Set("linkKeyword", body.LinkKeyword(pull.Final), "fileWarning", pull.Files > body.FileLimit)
		return pull.String()
	},
	"comment": func(in *input, _ *jsondoc.Object) string {
		summary := body.Summary{Phase: in.number("phase", 1), Verdicts: in.verdicts()}
		in.flag("prLinked") // pocketto-pi's skills pass it, for a checklist that we do not write
		return summary.String()
	},
	"closeout": func(in *input, _ *jsondoc.Object) string {
		return body.Closeout(in.text("slug"), in.number("issue", 1), in.number("phases", 1))
	},
}

// Write renders one kind of body, from an input file or from a plan's log.
func Write(w *world.World, kind, planDir, inputFile string) (*diag.Report, error) {
	dir := world.Join(delivery.TemporaryDir(w), "pocketto-body-"+store.NewID())
	report := &diag.Report{Data: jsondoc.New("kind", kind, "bodyFile", world.Join(dir, "body.md"))}
	var text string
	var err error
	switch layout := layouts[kind]; {
	case kind == "tasklist" && planDir != "" && inputFile == "":
		text, err = tasklist(w, planDir)
		report.Data.Set("marker", body.TasklistMarker)
	case layout != nil && planDir == "" && inputFile != "":
		var in *input
		if in, err = readInput(w, w.Abs(inputFile)); err == nil {
			text = layout(in, report.Data)
			in.checkKeys(in.Object, in.known...)
			report.Warnings, err = in.problems, in.problems.Err()
		}
	default:
		err = diag.Fail("USAGE", "`format` takes a kind and what it is made from").Remedy("format issue|pr|comment|closeout --input <file>\nformat tasklist <plan_dir>")
	}
	if err != nil {
		return nil, err
	}
	report.Text.Line("%s", report.Data.Text("bodyFile"))
	return report, store.WritePrivate(w, report.Data.Text("bodyFile"), text)
}

func tasklist(w *world.World, planDir string) (string, error) {
	noLog := diag.Fail("NO_LOG", "there is no %s here", execlog.File).In(w.Abs(planDir)).Remedy("give the folder of a plan that has started")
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
