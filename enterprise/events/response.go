package events

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/secret"
	"pocketto/core/events/delivery"
	"pocketto/core/format/journal"
	"pocketto/enterprise/setback"
)

// succeeded is the adapter protocol's response to an event that was delivered.
type succeeded struct {
	EventID   string            `json:"event_id"`
	Status    string            `json:"status"`
	Notices   []delivery.Notice `json:"notices"`
	ProofRef  string            `json:"proof_ref" empty:"null"`
	ProofHash string            `json:"proof_hash" empty:"null"`
}

// failed is its response to one that was not.
type failed struct {
	EventID string            `json:"event_id"`
	Status  string            `json:"status"`
	Notices []delivery.Notice `json:"notices,omitempty"`
	WaitMS  int               `json:"wait_ms,omitempty"`
	Error   delivery.Failure  `json:"error"`
}

func failure(eventID string, notices []delivery.Notice, err error, show diag.Shower) failed {
	why := diag.Explain(err).Lead()
	wait, final := setback.Of(why)
	message := strings.TrimSuffix(why.Label(show)+why.Message+". Fix: "+why.Fix, ". Fix: ")
	response := failed{EventID: eventID, Status: journal.Retryable, Notices: notices, WaitMS: wait}
	response.Error = delivery.Failure{Code: why.Code, Retryable: !final, Message: secret.Redact(message)}
	if final {
		response.Status, response.WaitMS = journal.Terminal, 0
	}
	return response
}
