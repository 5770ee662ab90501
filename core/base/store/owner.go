package store

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
)

// Owner is the process named in a lock or claim.
type Owner struct {
	ID    string
	PID   int
	Host  string // host name and, on Linux, process namespace; pocketto-pi records none
	Start string // on Linux, when it started, which tells a reused pid apart
}

// NewOwner names this call.
func NewOwner(w *world.World) Owner {
	owner := Owner{ID: NewID(), PID: w.PID, Host: w.HostName}
	if namespace, _ := w.Stat("/proc/self/ns/pid"); namespace.Exists() {
		owner.Host += "/" + namespace.Inode
	}
	_, owner.Start = processFacts(w, w.PID)
	return owner
}

// NewID is a random UUID. The runtime seeds its generator from the host.
func NewID() string {
	a, b := rand.Uint64(), rand.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>48&0x3fff|0x8000, b&(1<<48-1))
}

// Record is the owner as it is stored.
func (o Owner) Record() *jsondoc.Object {
	return jsondoc.New("owner_id", o.ID, "owner_pid", o.PID, "owner_host", o.Host).SetText("owner_start", o.Start)
}

// OwnerOf reads a record; ok is false when it names no process.
func OwnerOf(record *jsondoc.Object) (owner Owner, ok bool) {
	owner = Owner{record.Text("owner_id"), record.Int("owner_pid"), record.Text("owner_host"), record.Text("owner_start")}
	// The id becomes part of a file name.
	return owner, len(owner.ID) == 36 && strings.Trim(strings.ToLower(owner.ID), "0123456789abcdef-") == "" && owner.PID > 0
}

// Dead reports whether the owner has surely ended, as seen by me.
func (o Owner) Dead(w *world.World, me Owner) bool {
	if o.Host != "" && o.Host != me.Host {
		return false
	}
	if !w.Alive(o.PID) {
		return true
	}
	state, start := processFacts(w, o.PID)
	return state == "Z" || o.Start != "" && start != "" && start != o.Start
}

// processFacts reads fields 3 and 22 of proc_pid_stat(5), where there is one.
func processFacts(w *world.World, pid int) (state, start string) {
	stat, _ := w.Read("/proc/"+strconv.Itoa(pid)+"/stat", 4096)
	if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) >= 20 {
		return fields[0], fields[19]
	}
	return "", ""
}

// ReadRecord reads a lock or claim. A garbled one is found, but nil.
func ReadRecord(w *world.World, path string) (record *jsondoc.Object, found bool) {
	text, err := w.Read(path, 4096)
	value, _ := jsondoc.Parse(text)
	record, _ = value.(*jsondoc.Object)
	return record, !world.Absent(err)
}
