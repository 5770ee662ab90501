package next

import (
	"strings"

	"pocketto/core/rules/step"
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
	for i, offered := range o.Steps {
		if offered.Role == step.Implementer {
			o.Steps[i] = step.Step{
				Kind: step.Learn, Subject: offered.Subject,
				Summary:   "Education is on, so the learner implements. " + forLearner.Replace(offered.Summary),
				Otherwise: append([]step.Alternative{{Kind: step.IfPacket, When: "you are to teach it, or it is handed over", Args: offered.Args}}, offered.Otherwise...),
			}
		}
	}
}
