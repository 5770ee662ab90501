//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// The adapter refuses each event for good, which leaves something to retry or skip.
const (
	registration = `{"schema": 1, "adapter_contract": 2, "argv": ["sh", "adapter.sh"], ` +
		`"events": ["spec-approved"], "timeout_ms": 30000}`
	adapter = `echo '{"event_id": "` + planName + `:spec-approved:r1", "status": "terminal", ` +
		`"error": {"code": "REFUSED", "retryable": false, "message": "no"}}'`
)

// detour takes steps that a plan going well does not, and then undoes them.
func (p *project) detour(steps func()) {
	defer takeSnapshot(p.dir).restore()
	steps()
}

// timeDelivery starts from a draft, like timeMigration and timeHandoff.
func (p *project) timeDelivery() {
	spec := filepath.Base(specFile(planName))
	artifact := fmt.Sprintf("spec:spec-doc:%s:%x", spec, sha256.Sum256([]byte(specText)))
	p.time("lifecycle transition", "lifecycle transition JOURNAL spec-approved --artifact "+artifact)
	write(filepath.Join(p.dir, ".pocket/lifecycle-adapter.json"), registration)
	write(filepath.Join(p.dir, "adapter.sh"), adapter)
	p.do("lifecycle trust")
	p.time("lifecycle drain", "lifecycle drain JOURNAL")
	p.time("lifecycle retry", "lifecycle retry JOURNAL r1")
	p.time("lifecycle skip", "lifecycle skip JOURNAL r1 --reason timing")
}

func (p *project) timeMigration() {
	p.do("structure PLAN")
	p.do("log init DIR")
	p.time("lifecycle migrate", "lifecycle migrate JOURNAL --from v3")
}

func (p *project) timeHandoff() {
	p.do("approve SPEC")
	p.do("structure PLAN")
	p.commit("Structure the plan")
	p.do("log init DIR --phase-branches stacked")
	first := p.phases()[0]
	for _, task := range first.Tasks {
		p.complete(first.File, task.ID)
	}
	p.do("verify DIR phase-1")
	p.do("review record DIR phase-1 --no-findings")
	p.do("log update DIR " + first.File + " REVIEW")
	p.do("log update DIR " + first.File + " DONE")
	write(filepath.Join(p.dir, planFolder(planName), "closeout.md"), "<!-- pocket-closeout:phase-1 -->\n\nDone.\n")
	p.time("log handoff", "log handoff DIR "+first.File)
}

// timeCheckpoint fails three audits of a task that is ready.
func (p *project) timeCheckpoint(task string) {
	for round := range 3 {
		p.implement(".", task)
		p.do("review record DIR " + task + " --finding Important:wrong")
		check(os.RemoveAll(filepath.Join(p.dir, "lib", script(task))))
		p.commit(fmt.Sprint("Undo attempt ", round))
	}
	p.time("review reopen", "review reopen DIR "+task+" --reason timing")
}
