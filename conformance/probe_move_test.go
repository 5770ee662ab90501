package conformance

import (
	"os"
	"path/filepath"
	"testing"
)

func TestMoveTakesAFolderWholeAndReplacesNothing(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		check(p.T, os.Symlink("nowhere", filepath.Join(p.dir, "dangling")))
		p.expect(
			do("mkdir", "./from", "448"),
			do("replace", "./from/run.sh", "./temporary", "true", "448", ""),
			do("move", "./from", "./dangling").fails("exists"),
			do("move", "./absent", "./to").fails("not-found"),
			do("move", "./from", "./to"),
			do("stat", "./from").fails("not-found"),
			do("stat", "./to/run.sh").gives("file", "4", anything, anything, "1", "1"),
		)
	})
}
