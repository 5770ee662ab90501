package diag

// Details are the facts of a finding that a program may act on. They are the
// further members of error.details, or of a warning.
type Details struct {
	Paths       []string `json:"paths,omitempty"`       // the files that it is about
	Consequence string   `json:"consequence,omitempty"` // of leaving those files ignored
	Plans       []string `json:"plans,omitempty"`       // the plans among which to choose
	Unmatched   []string `json:"unmatched,omitempty"`   // work whose commits history has lost
	Worktrees   []string `json:"worktrees,omitempty"`   // the tasks that still have one
	Path        string   `json:"path,omitempty"`        // of a worktree
	Branch      string   `json:"branch,omitempty"`
	Commit      string   `json:"sha,omitempty"`
	Operation   string   `json:"operation,omitempty"` // what git is in the middle of

	// An event that was committed before the command failed.
	EventID            string `json:"event_id,omitempty"`
	Revision           int    `json:"revision,omitempty"`
	LifecycleCommitted bool   `json:"lifecycle_committed,omitempty"`
	DispatchDeferred   bool   `json:"dispatch_deferred,omitempty"`

	// A delivery that failed.
	Deliveries any  `json:"deliveries,omitempty"` // what the drain achieved before, as in its result
	WaitMS     int  `json:"wait_ms,omitempty"`    // it passes by itself, and costs no attempt
	Final      bool `json:"final,omitempty"`      // repeating cannot cure it
}
