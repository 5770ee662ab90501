package read

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/review"
)

// Evidence reads a task's test runs.
func Evidence(w *world.World, planDir, id string) (*review.Evidence, error) {
	file, err := reviewFile(w, world.Join(planDir, review.EvidenceFile(id)))
	return review.DecodeEvidence(file), err
}

// Pass reads a phase's pass.
func Pass(w *world.World, planDir, phaseKey string) (*review.Pass, error) {
	file, err := reviewFile(w, world.Join(planDir, review.PassFile(phaseKey)))
	return review.DecodePass(file, phaseKey), err
}

// Notes reads a phase's narrative.
func Notes(w *world.World, planDir, phaseKey string) (review.Record, error) {
	file, err := reviewFile(w, world.Join(planDir, review.NotesFile(phaseKey)))
	return review.DecodeNotes(file), err
}

// Verdict reads a task's verdict.
func Verdict(w *world.World, planDir, id string) (*review.Verdict, error) {
	file, err := reviewFile(w, world.Join(planDir, review.VerdictFile(id)))
	return review.DecodeVerdict(file, id), err
}

// reviewFile fails only if the system does. What is wrong with the file stays with it.
func reviewFile(w *world.World, path string) (review.Stored, error) {
	raw, found, err := store.ReadBytes(w, path)
	if err == nil {
		return review.Stored{Path: path, Raw: raw, Found: found}, nil
	}
	if refusals := diag.Of(err); len(refusals) > 0 {
		return review.Stored{Path: path, Problem: refusals.Lead()}, nil
	}
	return review.Stored{Path: path}, err
}
