package approve

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/structure"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/rules/decision"
)

// awaitingSpec lists the files of the started plans whose only edit is to one of these specs.
// A plan that is edited too waits for a decision of its own, which shows both.
func awaitingSpec(w *world.World, specs []string) (planFiles []string, err error) {
	sites, err := locate.Plans(w, w.Dir)
	for _, site := range sites {
		s, unusable := load.Usable(site)
		if unusable != nil && diag.Of(unusable) == nil {
			return nil, unusable
		}
		if unusable != nil || !slices.Contains(specs, s.Spec.File) {
			continue
		}
		edits, err := s.Edits()
		if err != nil {
			return nil, err
		}
		if source, _ := s.Source(); source != nil && edits.Spec && !edits.Plan {
			planFiles = append(planFiles, source.Path)
		}
	}
	return planFiles, err
}

// specDecision shows what approving the specs would change for started plans. With none, it is the plain question.
func specDecision(w *world.World, specs []string, plain decision.Decision) decision.Decision {
	var questions []string
	planFiles, _ := awaitingSpec(w, specs)
	for _, file := range planFiles {
		questions = append(questions, structure.Decision(w, file).Question)
	}
	if questions == nil {
		return plain
	}
	return decision.AmendID.Ask(strings.Join(questions, "\n"))
}

// bindSpec has the started plans take in the specs that the user has just approved.
func bindSpec(w *world.World, specs []string) error {
	// A repeat finds nothing to bind, and so would never clear the lock of a call that was killed.
	sites, _ := locate.Plans(w, w.Dir)
	for _, site := range sites {
		store.PlanGuard.Tidy(w, site.Dir)
	}
	planFiles, err := awaitingSpec(w, specs)
	for _, file := range planFiles {
		if _, err := structure.Run(w, file, structure.Options{}); err != nil {
			return err
		}
	}
	return err
}

// TransitionDecision is the question that Transition stands for.
func TransitionDecision(w *world.World, specDir string, references []string) decision.Decision {
	plain := decision.Approve(specDir, nil)
	site, err := locate.FindSpecDir(w, specDir, "LIFECYCLE_ARTIFACT_MISSING")
	if err != nil {
		return plain
	}
	var specs []string
	for _, reference := range references {
		artifact, _ := parseArtifact(reference)
		specs = append(specs, site.Path(artifact.Path))
	}
	return specDecision(w, specs, plain)
}
