package read

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/review"
)

// Evidence reads a task's test runs.
func Evidence(w *world.World, planDir, id string) (*review.Evidence, error) {
	record, err := readRecord(w, world.Join(planDir, review.EvidenceFile(id)), "EVIDENCE_INVALID")
	if record.Problem != nil {
		record.Problem.Remedy("delete the file and run `verify` again")
	}
	return &review.Evidence{Record: record}, err
}

// Pass reads a phase's pass, and checks that it agrees with itself.
func Pass(w *world.World, planDir, phaseKey string) (*review.Pass, error) {
	record, err := readRecord(w, world.Join(planDir, review.PassFile(phaseKey)), "PHASE_PASS_INVALID")
	p := &review.Pass{Record: record}
	invalid := func(key, message string) {
		p.Problem = diag.Fail("PHASE_PASS_INVALID", "%s", message).At(p.Where(key)).
			Remedy("run the pass of %s again and write its record anew", phaseKey)
	}
	switch {
	case p.Object == nil:
	case p.Has("phase_key") && p.Text("phase_key") != phaseKey:
		invalid("phase_key", `"phase_key" must be `+phaseKey+", as in the file's name")
	case p.Get("reviewed_sha") != nil && !git.IsID(p.Commit()):
		invalid("reviewed_sha", `"reviewed_sha" must be the id of a commit`)
	case p.Status() == review.PassClean && len(review.Blocking(p.Findings())) > 0:
		invalid("findings", "this pass is clean, but it has a finding that is not Minor")
	}
	return p, err
}

// Notes reads a phase's narrative, which never blocks anything.
func Notes(w *world.World, planDir, phaseKey string) (review.Record, error) {
	notes, err := readRecord(w, world.Join(planDir, review.NotesFile(phaseKey)), "PHASE_NOTES_INVALID")
	// The file may be written by hand, and is copied into the closeout.
	if notes.Object != nil {
		review.RedactAll(notes.Object)
	}
	return notes, err
}

func readRecord(w *world.World, path, code string) (review.Record, error) {
	document, err := store.ReadJSON(w, path, code, "write the file again, as one JSON object")
	record := review.Record{Path: path, Document: document}
	if document != nil {
		record.Object = document.Object
	}
	record.Problem = diag.Of(err).Lead()
	if record.Problem == nil {
		return record, err
	}
	return record, nil
}

// Verdict reads a task's verdict, and checks that it agrees with itself.
func Verdict(w *world.World, planDir, id string) (*review.Verdict, error) {
	record, err := readRecord(w, world.Join(planDir, review.VerdictFile(id)), "VERDICT_INVALID")
	v := &review.Verdict{Record: record}
	if v.Object != nil {
		v.Problem = v.Incoherence(id)
	}
	return v, err
}
