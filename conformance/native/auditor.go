package native

import "pocketto/core/base/jsondoc"

// Answers is what a reviewer who finds nothing wrong says to the questions of a packet.
func Answers(packet *jsondoc.Object) *jsondoc.Object {
	answers := jsondoc.New()
	for _, question := range packet.Children("questions") {
		answers.Set(question.Text("id"), "I looked, and it is as it should be.")
	}
	return answers
}

// Passing is the command by which such a reviewer passes a task or a phase.
func (p *Project) Passing(planDir, subject string) []string {
	args := []string{"review", "record", planDir, subject, "--no-findings"}
	packet := p.Run("packet", planDir, subject, "--role", "auditor").Data
	for _, answer := range Answers(packet).Members {
		args = append(args, "--answer", answer.Key+"="+answer.Value.(string))
	}
	return args
}

// Pass records that review.
func (p *Project) Pass(planDir, subject string) *jsondoc.Object {
	return p.Must(p.Passing(planDir, subject)...)
}
