package events

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"pocketto/core/execlog"
	"pocketto/core/jsondoc"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
	"pocketto/enterprise/setback"
)

// finding is an issue of a failed review, and its thread.
type finding struct {
	body.Finding
	file, rule  string
	line, index int

	fingerprint string
	thread      *github.Thread
}

// Fingerprint names a finding. index is its position in its stage's list.
func Fingerprint(file, rule, description string, index int) string {
	description = strings.TrimSpace(strings.ReplaceAll(description, "\r\n", "\n"))
	return store.Hash(strings.Join([]string{file, rule, description, strconv.Itoa(index)}, "\x00"))[:16]
}

func (f *finding) at(index int) string { return Fingerprint(f.file, f.rule, f.Description, index) }

// path is the file as GitHub's diff names it.
func (f *finding) path() string { return path.Clean(strings.ReplaceAll(f.file, `\`, "/")) }

var (
	verdictWords = map[string]string{review.Passed: "PASS", review.Failed: "FAIL", review.Blocked: "BLOCKED"}
	location     = regexp.MustCompile(`^(.+?):(\d{1,9})(?:[-:]\d+)?$`)
)

func (d *delivery) readReviews(p plan, phase *execlog.Phase) (verdicts []body.Verdict, findings []*finding, err error) {
	for _, task := range phase.Tasks {
		read, err := review.ReadVerdict(d.W, p.dir, task.ID)
		if err != nil {
			return nil, nil, err
		}
		if read.Object == nil && read.Problem != nil {
			return nil, nil, setback.Waiting(read.Problem)
		}
		verdict := body.Verdict{Task: task.ID, Word: cmp.Or(verdictWords[read.Overall()], "SKIP")}
		if verdicts = append(verdicts, verdict); verdict.Fails() {
			findings = append(findings, findingsOf(task.ID, read)...)
		}
	}
	return verdicts, findings, nil
}

func findingsOf(task string, verdict *review.Verdict) []*finding {
	var findings []*finding
	all := verdict.Findings()
	for _, stage := range []string{"1", "2"} {
		for index, item := range verdict.Child("stage_" + stage).List("issues") {
			// The rule is hashed as it was written, not as Core reads it.
			issue, _ := item.(*jsondoc.Object)
			kind := issue.Text("type")
			if stage == "2" {
				kind = strings.ToLower(issue.Text("severity"))
			}
			read := all[len(findings)]
			f := &finding{Finding: body.Finding{Task: task, Location: read.Location, Description: read.Description}, rule: "stage-" + stage + ":" + cmp.Or(kind, "issue"), index: index}
			if parts := location.FindStringSubmatch(strings.TrimSpace(read.Location)); parts != nil {
				f.file = parts[1]
				f.line, _ = strconv.Atoi(parts[2])
			}
			findings = append(findings, f)
		}
	}
	return findings
}
