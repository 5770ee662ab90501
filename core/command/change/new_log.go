package change

import (
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
)

// NewLog is an empty log that starts today, at HEAD.
func NewLog(site *locate.Site) (*execlog.Log, error) {
	if site.Git != nil {
		if refusal := site.Git.Outdated(); refusal != nil {
			return nil, refusal
		}
	}
	head, err := site.Head()
	if err != nil {
		return nil, err
	}
	today, err := store.Today(site.W)
	return execlog.New(site.Stored(site.Dir), today, head), err
}
