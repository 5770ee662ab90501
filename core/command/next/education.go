package next

import (
	"strings"

	"pocketto/core/command/packet"
)

// learning reports whether the learner implements.
func (o *Outlook) learning() bool {
	learning, err := o.Learning()
	o.Warnings.Add(warnings(err)...)
	return learning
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
