package history

import (
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
)

// Record is a commit that the log names.
type Record struct {
	Stored     string
	Task       *execlog.Task       // set for a done_sha
	Correction *execlog.Correction // set for a correction; with neither, it is the baseline
}

// IsBaseline reports the record of where the plan started.
func (r Record) IsBaseline() bool { return r.Task == nil && r.Correction == nil }

// Label names the record in a message.
func (r Record) Label() string {
	switch {
	case r.Task != nil:
		return r.Task.ID
	case r.Correction != nil:
		return "correction " + git.Short(r.Stored)
	}
	return "the baseline"
}

// Records lists the log's commits: the baseline, then phase by phase.
func Records(log *execlog.Log) []Record {
	var records []Record
	if log.Baseline() != "" {
		records = append(records, Record{Stored: log.Baseline()})
	}
	for _, phase := range log.Phases {
		records = append(records, PhaseRecords(phase)...)
	}
	return records
}

// PhaseRecords lists a phase's commits: its tasks', then its corrections.
func PhaseRecords(phase *execlog.Phase) []Record {
	var records []Record
	for _, task := range phase.Tasks {
		if task.Commit() != "" {
			records = append(records, Record{Stored: task.Commit(), Task: task})
		}
	}
	for _, correction := range phase.Corrections {
		records = append(records, Record{Stored: correction.Commit(), Correction: correction})
	}
	return records
}
