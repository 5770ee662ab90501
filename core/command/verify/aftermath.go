package verify

import (
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/model/checkout"
)

// altered lists the tracked code that differs from the commit, and notes the untracked as left by the tests.
func (t *testSite) altered() (altered []string, err error) {
	dirt, err := t.repo().FullStatus()
	if err != nil {
		return nil, err
	}
	dirt = slices.DeleteFunc(dirt, func(d git.Dirt) bool { return !t.IsCode(d.Path) })
	var leavings strings.Builder
	for _, d := range checkout.WithoutProvided(t.W, t.tree, dirt) {
		if d.Untracked {
			leavings.WriteString(checkout.Leaving(t.W, t.top(), d.Path))
		} else {
			altered = append(altered, d.Path)
		}
	}
	if leavings.Len() == 0 || t.isScratch {
		return altered, nil
	}
	return altered, store.WriteHint(t.W, checkout.LeavingsFile(t.Plan, t.top()), leavings.String())
}

// hiddenEdits lists the main checkout's edits that git was told to pass over. They may be the user's
// own settings, so they are not refused; the commit is tested without them.
func (t *testSite) hiddenEdits() ([]string, error) {
	if t.tree != nil {
		return nil, nil
	}
	files, err := t.Git.Overlooked()
	return slices.DeleteFunc(files, func(file string) bool { return !t.IsCode(file) }), err
}
