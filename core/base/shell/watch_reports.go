package shell

import (
	"cmp"
	"strconv"
	"strings"
)

// Watch is a test command that has been rewritten to report the failures that its status would hide.
type Watch struct {
	// Script runs in any POSIX shell that could run the command. It reports on ReportDescriptor.
	Script string

	sites     []site
	pipelines int
	refusal   error // why a failure could go unseen
}

// site is a part of the command whose failure is reported.
type site struct {
	command  string
	pipeline int
}

// Failure is a part of a command that failed.
type Failure struct {
	Command string
	Status  int
}

// ReportDescriptor is the file descriptor that the caller opens for a Watch's reports.
const ReportDescriptor = "7"

// Advice joins the command's output, through a copy of its descriptor that no substitution captures.
const (
	openAdvice  = "exec 6>&2; "
	meantToFail = "pocketto: a command failed while its output was checked. " +
		"If it is meant to fail, write: (! tool --bad 2>&1) | grep -q usage"
	stillWriting = "pocketto: waiting for the status of a program whose reader has left. " +
		"If it never ends, write: program >log & sleep 2; kill $!; head log"
)

// Each reporter leaves $? as it found it. They share a line with the script, to keep its line numbers.
// A writer that is still going after 16 MiB more has no end, and so no result to wait for.
const reporters = `__pocketto_failed() { __pocketto_status=$?; ` +
	`case " ${2-} ${3-} " in *" $__pocketto_status "*) ;; *) echo "failed $1 $__pocketto_status" >&7;; esac; ` +
	`return $__pocketto_status; }; ` +
	`__pocketto_failed_examined() { __pocketto_failed "$@"; ` +
	`[ $__pocketto_status -gt 128 ] || echo '` + meantToFail + `' >&6; return $__pocketto_status; }; ` +
	`__pocketto_hold() { set -- "$(mktemp)"; cat >"$1"; { rm -f "$1"; cat; } <"$1"; }; ` +
	`__pocketto_passed() { echo "passed $1" >&7; }; ` +
	`__pocketto_drain() { set -- $? $1; ` +
	`if [ "$(head -c 1 | wc -c)" -gt 0 ]; then echo '` + stillWriting + `' >&6; head -c 16777216 >/dev/null; fi; ` +
	`if [ "$(head -c 1 | wc -c)" -gt 0 ]; then echo "endless $2" >&7; fi; return $1; }; `

// NewWatch rewrites a test command. It refuses one in which a failure could go unseen.
func NewWatch(text string) (*Watch, error) {
	watch := &Watch{}
	watch.Script = openAdvice + watch.rewrite(text, setting{stance: unhandled})
	if watch.refusal != nil {
		return nil, watch.refusal
	}
	return watch, nil
}

func (watch *Watch) refuse(why error) { watch.refusal = cmp.Or(watch.refusal, why) }

// Failure reads what a run of the script reported, and returns the first failure that stands, or nil.
func (watch *Watch) Failure(reports string) *Failure {
	var order []int
	statuses, endless := map[int]int{}, map[int]bool{}
	for line := range strings.Lines(reports) {
		fields := append(strings.Fields(line), "", "", "")
		number, err := strconv.Atoi(fields[1])
		switch {
		case err != nil || number < 0:
		case fields[0] == "endless":
			endless[number] = true
		case fields[0] == "passed":
			delete(statuses, number)
		case fields[0] == "failed" && number < len(watch.sites):
			order = append(order, number)
			statuses[number], _ = strconv.Atoi(fields[2])
		}
	}
	for _, number := range order {
		if site := watch.sites[number]; statuses[number] != 0 && !endless[site.pipeline] {
			return &Failure{site.command, statuses[number]}
		}
	}
	return nil
}
