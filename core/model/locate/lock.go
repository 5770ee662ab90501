package locate

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
)

// RefusalOr is the refusal as an error or, when there is none, err.
func RefusalOr(refusal *diag.Finding, err error) error {
	if refusal != nil {
		return refusal
	}
	return err
}

// Lock takes the plan's lock, and refuses while git has something half done in the checkout.
func (s *Site) Lock() (*store.Folder, error) {
	folder, err := store.PlanGuard.Lock(s.W, s.Dir)
	if err != nil {
		return nil, err
	}
	// Our own merges run under the lock, so by now they are over.
	if err := s.NeedRest(); err != nil {
		folder.Unlock()
		return nil, err
	}
	return folder, nil
}

// NeedRest refuses a checkout that is in the middle of a rebase or the like.
func (s *Site) NeedRest() error {
	if s.Git == nil {
		return nil
	}
	underway, err := s.Git.Unsettled()
	return RefusalOr(underway.Refusal(s.Shell), err)
}
