package status

// Stage is how far a plan has come.
type Stage string

// The stages.
const (
	Empty       Stage = "empty" // the folder holds no plan
	Draft       Stage = "draft"
	Approved    Stage = "approved"
	Structured  Stage = "structured"
	Executing   Stage = "executing"
	InReview    Stage = "review"
	Closed      Stage = "closed"
	Abandoned   Stage = "abandoned"
	OldPipeline Stage = "old-pipeline" // its log is of an earlier generation than ours
	NewPipeline Stage = "new-pipeline" // or of a later one
	Damaged     Stage = "damaged"
)

// Over reports a plan on which no more work will be done.
func (s Stage) Over() bool {
	switch s {
	case Closed, Abandoned, OldPipeline:
		return true
	case Empty, Draft, Approved, Structured, Executing, InReview, NewPipeline, Damaged:
	}
	return false
}

func (s Stage) colour() colour {
	switch s {
	case Executing:
		return yellow
	case InReview:
		return cyan
	case Closed:
		return green
	case Damaged:
		return red
	case Abandoned, OldPipeline:
		return dim
	case Empty, Draft, Approved, Structured, NewPipeline:
	}
	return plain
}
