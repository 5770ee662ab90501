package review

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
)

// Stored is a review file as it was found on the disk.
type Stored struct {
	Path, Raw string
	Found     bool
	Problem   *diag.Finding // why there are no bytes, such as a file that is too large
}

func (s Stored) decode(code string) Record {
	if !s.Found {
		return Record{Path: s.Path, Problem: s.Problem}
	}
	document, err := store.DecodeJSON(s.Path, s.Raw, code, "write the file again, as one JSON object")
	if err != nil {
		return Record{Path: s.Path, Problem: diag.Of(err).Lead()}
	}
	return Record{Object: document.Object, Path: s.Path, document: document}
}

// DecodeEvidence gives a task's test runs.
func DecodeEvidence(file Stored) *Evidence {
	e := &Evidence{file.decode("EVIDENCE_INVALID")}
	if e.Problem != nil {
		e.Problem.Remedy("delete the file and run `verify` again")
	}
	return e
}

// DecodeVerdict gives a task's verdict, and checks that it agrees with itself.
func DecodeVerdict(file Stored, id string) *Verdict {
	v := &Verdict{file.decode("VERDICT_INVALID")}
	if v.Object != nil {
		v.Problem = v.incoherence(id)
	}
	return v
}

// DecodePass gives a phase's pass, and checks that it agrees with itself.
func DecodePass(file Stored, phaseKey string) *Pass {
	p := &Pass{file.decode("PHASE_PASS_INVALID")}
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
	case p.Status() == PassClean && len(Blocking(p.Findings())) > 0:
		invalid("findings", "this pass is clean, but it has a finding that is not Minor")
	}
	return p
}

// DecodeNotes gives a phase's narrative, which never blocks anything.
func DecodeNotes(file Stored) Record {
	notes := file.decode("PHASE_NOTES_INVALID")
	// The file may be written by hand, and is copied into the closeout.
	if notes.Object != nil {
		redactAll(notes.Object)
	}
	return notes
}
