package change

// Branch is what a command did about the branches of a stacked plan.
type Branch struct {
	From     string       `json:"from" empty:"null"`
	Created  string       `json:"created" empty:"null"`
	Switched bool         `json:"switched"`
	Status   BranchStatus `json:"status"`
}

// BranchStatus is how the phase came by its branch.
type BranchStatus string

// What a command can do about a branch.
const (
	BranchCreated BranchStatus = "created"
	BranchAdopted BranchStatus = "adopted" // it was there already
	NoBranch      BranchStatus = "none"
)
