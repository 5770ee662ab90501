package events

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/read"
	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// finding is an open issue of a review, and its thread.
type finding struct {
	body.Finding
	file, rule  string
	line, index int

	fingerprint string
	thread      *github.Thread
}

// fingerprint names a finding. index is its position in its stage's list.
func fingerprint(file, rule, description string, index int) string {
	description = strings.TrimSpace(strings.ReplaceAll(description, "\r\n", "\n"))
	return store.Hash(strings.Join([]string{file, rule, description, strconv.Itoa(index)}, "\x00"))[:16]
}

func (f *finding) at(index int) string { return fingerprint(f.file, f.rule, f.Description, index) }

// path is the file as GitHub's diff names it.
func (f *finding) path() string { return path.Clean(strings.ReplaceAll(f.file, `\`, "/")) }

var (
	verdictWords = map[string]string{
		review.Passed: "PASS", review.Failed: "FAIL", review.Blocked: "BLOCKED",
		review.PassClean: "PASS", review.PassResolved: "PASS", review.PassFindings: "FAIL",
		review.Checkpoint: "BLOCKED", review.PassBlocked: "BLOCKED",
	}
	location = regexp.MustCompile(`^(.+?):(\d{1,9})(?:[-:]\d+)?$`)
	// A finding given by --finding has no location but what its text says.
	mentioned = regexp.MustCompile(`([\w./@-]+[./][\w-]+):(\d{1,9})\b`)
)

func (d *deliverer) readReviews(p plan, phase *execlog.Phase) (verdicts []body.Verdict, findings []*finding, err error) {
	for _, task := range phase.Tasks {
		read, err := read.Verdict(d.W, p.dir, task.ID)
		if err = cmp.Or(err, unreadable(read.Record)); err != nil {
			return nil, nil, err
		}
		verdicts = append(verdicts, body.Verdict{
			Task: task.ID, Name: task.Name(), Word: verdictWord(read.Overall()), ByUser: read.ByUser(),
		})
		ofTask := func(round review.Record) []*finding { return taskFindings(task.ID, round) }
		findings = append(findings, stillOpen(read.Record, ofTask)...)
	}
	pass, err := read.Pass(d.W, p.dir, phase.Key())
	if err = cmp.Or(err, unreadable(pass.Record)); err != nil {
		return nil, nil, err
	}
	if !pass.Missing() && !pass.Has("skip_reason") {
		verdicts = append(verdicts, body.Verdict{
			Task: phase.Key(), Name: "the tasks together", Word: verdictWord(pass.Status()), ByUser: pass.ByUser(),
		})
	}
	ofPhase := func(round review.Record) []*finding { return passFindings(phase.Key(), round) }
	return verdicts, append(findings, stillOpen(pass.Record, ofPhase)...), nil
}

func verdictWord(status string) string { return cmp.Or(verdictWords[status], "SKIP") }

func unreadable(record review.Record) error {
	if record.Object == nil && record.Problem != nil {
		return setback.Waiting(record.Problem)
	}
	return nil
}

// stillOpen lists a review's findings. The user's own pass carries only the
// Minor ones, so the others come from the last round that an auditor judged.
func stillOpen(record review.Record, findingsOf func(review.Record) []*finding) []*finding {
	if record.ByUser() == "" {
		return findingsOf(record)
	}
	var accepted []*finding
	for _, object := range slices.Backward(review.Rounds(record.Object)) {
		round := review.Record{Object: object}
		// An auditor that did not answer judged nothing.
		unanswered := (&review.Verdict{Record: round}).Overall() == review.Blocked && findingsOf(round) == nil
		if round.ByUser() == "" && !unanswered {
			accepted = slices.DeleteFunc(findingsOf(round), func(f *finding) bool { return f.Severity == review.Minor })
			break
		}
	}
	for _, f := range accepted {
		f.Accepted = true
	}
	return append(accepted, findingsOf(record)...)
}

func taskFindings(task string, round review.Record) (findings []*finding) {
	all := (&review.Verdict{Record: round}).Findings()
	for _, stage := range []string{"1", "2"} {
		for index, item := range round.Child("stage_" + stage).List("issues") {
			// The rule is hashed as it was written, not as Core reads it.
			issue, _ := item.(*jsondoc.Object)
			kind := issue.Text("type")
			if stage == "2" {
				kind = strings.ToLower(issue.Text("severity"))
			}
			rule := "stage-" + stage + ":" + cmp.Or(kind, "issue")
			findings = append(findings, newFinding(task, all[len(findings)], rule, index))
		}
	}
	return findings
}

func passFindings(phaseKey string, round review.Record) (findings []*finding) {
	for index, read := range (&review.Pass{Record: round}).Findings() {
		findings = append(findings, newFinding(phaseKey, read, "phase-pass:"+strings.ToLower(read.Severity), index))
	}
	return findings
}

func newFinding(task string, read review.Finding, rule string, index int) *finding {
	f := &finding{rule: rule, index: index}
	f.Finding = body.Finding{Task: task, Severity: read.Severity, Location: read.Location, Description: read.Description}
	parts := location.FindStringSubmatch(strings.TrimSpace(read.Location))
	if read.Location == "" {
		parts = mentioned.FindStringSubmatch(read.Description)
	}
	if parts != nil {
		f.file = parts[1]
		f.line, _ = strconv.Atoi(parts[2])
	}
	return f
}
