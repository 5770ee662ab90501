package audit

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/review"
)

// Review is what the results for a verdict and for a pass share.
type Review struct {
	Commit     string    `json:"reviewedSha"`
	ByUser     string    `json:"byUser" empty:"null"` // the user's reason for passing it
	Findings   []Finding `json:"findings"`
	Blocks     bool      `json:"blocks,omitempty"` // a finding must be fixed first
	RoundsLeft int       `json:"roundsLeft"`
	Checkpoint bool      `json:"checkpoint"` // only the user can allow more rounds

	budget review.Budget
}

// Finding is one thing that the reviewer found.
type Finding struct {
	ID          string `json:"id"`
	Severity    string `json:"severity"`
	Description string `json:"description"`
	Location    string `json:"location,omitempty"`

	summary string
}

func showReview(record review.Record, findings []review.Finding, budget review.Budget) Review {
	shown := Review{
		Commit:     record.Commit(),
		ByUser:     record.ByUser(),
		RoundsLeft: min(budget.Left(), review.MaxRounds),
		Checkpoint: budget.Exhausted(),
		budget:     budget,
	}
	shown.Blocks = len(review.Blocking(findings)) > 0
	for _, f := range findings {
		shown.Findings = append(shown.Findings, Finding{
			ID:          f.ID(),
			Severity:    f.Severity,
			Description: f.Description,
			Location:    f.Location,
			summary:     f.Summary(),
		})
	}
	return shown
}

func (r *Review) print(text *diag.Text, subject, outcome string) {
	text.Line("%s at %s: %s", subject, git.Short(r.Commit), outcome)
	if r.ByUser != "" {
		text.Line("  passed by the user: %s", r.ByUser)
	}
	for _, f := range r.Findings {
		text.Line("  %s %s", f.ID, f.summary)
	}
	if r.Checkpoint {
		text.Line("Both fix rounds are used; the user decides whether to go on.")
	} else if r.budget.Failures > 0 {
		text.Line("%s left.", diag.Count(r.budget.Left(), "fix round"))
	}
}
