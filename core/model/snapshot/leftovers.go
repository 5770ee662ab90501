package snapshot

// Leftovers lists, by task, what would be lost with its worktree. One that was not examined has no entry.
type Leftovers map[string][]string

// Disposable tells the files that a build makes again. It goes to the reader, which then measures only what it must.
type Disposable struct {
	Cache       func(name string) bool
	BuildOutput func(name string, extent Extent) bool
}
