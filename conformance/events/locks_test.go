package events

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/conformance/testbed"
)

const (
	planGuard = plan + "/log.json.projection-lock.guard"
	specGuard = spec + "/.lifecycle.lock.guard"
	deadID    = "11111111-1111-4111-8111-111111111111"
	otherID   = "22222222-2222-4222-8222-222222222222"
	deadPID   = 1 << 30
)

func owner(id string, pid int, more string) string {
	return fmt.Sprintf(`{"owner_id":%q,"owner_pid":%d%s}`+"\n", id, pid, more)
}

// hurried runs a command on a clock that each sleep moves by a second.
func (p project) hurried(args ...string) native.Result {
	now := 0
	return p.through(func(call []string) []string {
		switch call[0] {
		case "sleep":
			now += 1000
			return []string{""}
		case "now":
			return []string{"", strconv.Itoa(now), "0"}
		}
		return nil
	}, args...)
}

func TestALockThatMayBeHeldEndsInARefusalThatNamesIt(t *testing.T) {
	for holder, record := range map[string]string{
		"an unreadable record":                    "",
		"process " + strconv.Itoa(os.Getpid()):    owner(deadID, os.Getpid(), ""),
		"process 1073741824 on another-container": owner(deadID, deadPID, `,"owner_host":"another-container/1"`),
	} {
		p := project{story.Started.Open(t), t}
		p.Write(planGuard, record)
		p.Write(specGuard, record)
		p.unchangedBy(func() {
			p.says(p.fails("LOG_PROJECTION_LOCK_FAILED", p.hurried(block...)), planGuard, holder, "10 s")
			p.says(p.fails("LIFECYCLE_MUTATION_LOCK_FAILED", p.hurried("meta", "set", spec, "a", "1")), specGuard, holder)
		})
	}
}

func TestAChainOfDeadOwnersIsClearedAway(t *testing.T) {
	p := open(t, story.Started)
	p.commitAll()
	for _, guard := range []string{planGuard, specGuard} {
		p.Write(guard, owner(deadID, deadPID, ""))
		p.Write(guard+".recovery-"+deadID, owner(otherID, deadPID, ""))
		p.Write(guard+".tmp-"+otherID, `{"owner`)
	}
	p.Write(plan+"/.log.json.tmp-"+deadID, "{")
	p.fails("", p.hurried(block...))
	p.equal(p.Git("status", "--porcelain"), "M "+story.Log)
}

func TestPockettoPiHoldingARecoveryLockIsRespected(t *testing.T) {
	p := open(t, story.Started)
	p.Write(planGuard, owner(deadID, deadPID, ""))
	p.Write(planGuard+".recovery-"+deadID, owner(otherID, os.Getpid(), ""))
	p.unchangedBy(func() { p.fails("LOG_PROJECTION_LOCK_FAILED", p.hurried(block...)) })
}

func TestAReusedProcessIDDoesNotKeepALock(t *testing.T) {
	testbed.OnlyOn(t, "linux") // start times come from /proc
	p := open(t, story.Started)
	var ours any
	p.through(func(call []string) []string {
		if call[0] == "replace" {
			ours = p.file(planGuard)
		}
		return nil
	}, block...)
	for start, code := range map[string]string{at(ours, "owner_start"): "LOG_PROJECTION_LOCK_FAILED", "1": ""} {
		p.Write(planGuard, owner(deadID, os.Getpid(), fmt.Sprintf(`,"owner_host":%q,"owner_start":%q`, at(ours, "owner_host"), start)))
		p.fails(code, p.hurried(block...))
	}
}

func TestARecoveryThatComesLateLeavesTheNewHoldersLock(t *testing.T) {
	p := open(t, story.Started)
	p.Write(planGuard, owner(deadID, deadPID, ""))
	live := owner(otherID, os.Getpid(), "")
	result := p.through(func(call []string) []string {
		if call[0] == "claim" && call[1] != p.Path(planGuard) {
			p.Write(planGuard, live)
		}
		return failing("sleep", "", "aborted")(call)
	}, block...)
	p.fails("ABORTED", result)
	p.equal(p.Read(planGuard), live)
}
