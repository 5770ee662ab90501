package decision

import "slices"

// ID is a kind of decision. It is what a user names to allow that kind in advance.
type ID string

// The kinds of decision. Declaring one here is all that makes it grantable.
var (
	AbandonID   = declare("abandon")    // give a plan up
	AmendID     = declare("amend")      // change a plan or a spec after the start
	ApproveID   = declare("approve")    // approve a spec or a plan
	CloseID     = declare("close")      // close a phase or a plan
	DeleteID    = declare("delete")     // delete a plan's records
	EducationID = declare("education")  // let an agent write a learner's code
	InstallID   = declare("install")    // install extensions
	NoCommitID  = declare("no-commit")  // accept a task that made no commit
	PassID      = declare("pass")       // pass work with no auditor
	ProfileID   = declare("profile")    // change the Education profile
	PushID      = declare("push")       // push a phase's branch
	RecoveryID  = declare("recovery")   // allow more fix rounds
	RelinkID    = declare("relink")     // let a commit stand for reviewed work
	ResetID     = declare("reset")      // discard a plan's progress
	RetireID    = declare("retire")     // stop running a test command
	SkipEventID = declare("skip-event") // never deliver an event
	StartID     = declare("start")      // execute a plan
	TrustID     = declare("trust")      // let an adapter run
	UnblockID   = declare("unblock")    // let blocked work go on
)

var declared []ID

func declare(id ID) ID {
	declared = append(declared, id)
	return id
}

// IDs lists every kind of decision.
func IDs() []ID { return slices.Clone(declared) }

// Ask is a decision of this kind.
func (id ID) Ask(question string) Decision { return Decision{ID: id, Question: question} }
