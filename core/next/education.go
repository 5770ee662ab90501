package next

import (
	"slices"
	"strings"

	"pocketto/core/guide"
	"pocketto/core/packet"
)

// handover is the grant of a user who lets agents implement although Education is on.
const handover = "education"

// learning reports whether the learner implements. A profile that cannot be read is never "off".
func (o *Outlook) learning() bool {
	on, err := guide.EducationOn(o.W, o.Home)
	o.Warnings.Add(warnings(err)...)
	return (on || err != nil) && !slices.Contains(o.W.Grants, handover)
}

// A packet gives the answer away, so the learner is taught from it and not shown it.
var forLearner = strings.NewReplacer("Give an implementer the packet of", "Teach", "Give an implementer", "Teach from", "an implementer", "the learner")

// teach gives the learner the steps that an implementer would take.
func (o *Outlook) teach() {
	for i, step := range o.Steps {
		if step.Role == packet.Implementer {
			o.Steps[i] = Step{
				Kind: "learn", Subject: step.Subject,
				Summary:   "Education is on, so the learner implements. " + forLearner.Replace(step.Summary),
				Otherwise: append([]Alternative{{"packet", "you are to teach it, or it is handed over", step.Args}}, step.Otherwise...),
			}
		}
	}
}
