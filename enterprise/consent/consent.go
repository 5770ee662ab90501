// Package consent keeps the user's consent to push. It lies in git's own
// folder, so no commit carries it to anyone else, and names the repository, so
// it lapses when origin changes.
package consent

import (
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/enterprise/github"
)

// Book is the consents of one clone for one origin.
type Book struct {
	repo   *git.Repo
	origin string
}

// Open finds the clone's consents.
func Open(repo *git.Repo) (Book, error) {
	origin, err := github.FindOrigin(repo)
	return For(repo, origin), err
}

// For is Open where origin is known.
func For(repo *git.Repo, origin github.Origin) Book { return Book{repo, origin.String()} }

// Standing, in place of a branch and of a commit, is every phase branch at any commit.
const Standing = "*"

func folder(repo *git.Repo) string { return repo.Private("push-consent") }

func (b Book) file(branch string) string {
	return world.Join(folder(b.repo), store.Hash(b.origin+"\n"+branch)+".json")
}

// Given is one consent: to which commit, and when.
type Given struct {
	Commit     string `json:"sha"`
	ApprovedAt string `json:"approved_at"`
}

// Give records consent to push a commit to a branch.
func (b Book) Give(branch, commit string) (Given, error) {
	_, now, err := store.Clock(b.repo.W)
	if err != nil {
		return Given{}, err
	}
	given := Given{commit, now}
	record := jsondoc.New("origin", b.origin, "branch", branch).Merge(jsondoc.From(given))
	return given, store.WritePrivate(b.repo.W, b.file(branch), jsondoc.Pretty(record))
}

// Has reports whether this user gave exactly that consent.
func (b Book) Has(branch, commit string) bool {
	info, _ := b.repo.W.Stat(b.file(branch))
	record, _ := store.ReadRecord(b.repo.W, b.file(branch))
	return info.Mine && record.Text("sha") == commit
}

// Allows reports whether the commit may be pushed to the branch.
func (b Book) Allows(branch, commit string) bool {
	return b.Has(branch, commit) || b.Has(Standing, Standing)
}

// Withdraw ends every consent of the clone.
func Withdraw(repo *git.Repo) error {
	entries, err := repo.W.List(folder(repo))
	for _, entry := range entries {
		if err == nil {
			err = repo.W.Remove(world.Join(folder(repo), entry.Name))
		}
	}
	return err
}
