package diag

// Result is what a command that was not refused gives back. It is a struct that
// embeds Outcome: its tags give its JSON and its TypeScript type, and Print its text.
type Result interface {
	Print(*Text)
	Ending() *Outcome
}

// Outcome is what every result has beside its own fields.
type Outcome struct {
	Warnings List
	Failed   bool // exit 1 although the command did its work
}

// Ending makes a struct that embeds an Outcome a Result.
func (o *Outcome) Ending() *Outcome { return o }
