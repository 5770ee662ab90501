package conformance

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"pocketto/conformance/story"
)

type object = map[string]any

// verdict writes what an agent would after auditing a task.
func verdict(ts *testscript.TestScript, args []string) {
	planDir, task, overall := args[0], args[1], optional(args, 3, "REVIEW_PASS")
	file := filepath.Join(planDir, "reviews", task+"-review.json")
	var previous struct{ Cycle int }
	readIfValid(ts, file, &previous)
	cycle := previous.Cycle + 1

	quality := object{"status": "PASS", "strengths": []string{}, "issues": []object{}, "assessment": "Approved"}
	record := object{
		"task_id":          task,
		"task_name":        readLog(ts, planDir).taskName(task),
		"cycle":            cycle,
		"timestamp":        reviewTime,
		"reviewer_mode":    "read-only",
		"reviewer_config":  "batch-parallel",
		"stage_1":          object{"status": "PASS", "issues": []object{}, "concerns_addressed": []string{}},
		"stage_2":          quality,
		"overall":          overall,
		"fix_instructions": "",
		"loop_info":        loopInfo(cycle),
		"reviewed_sha":     args[2],
	}
	if overall != "REVIEW_PASS" {
		quality["status"], quality["assessment"] = "FAIL", "Request Changes"
		quality["issues"] = []object{{"severity": "Important", "description": "Empty input is not handled."}}
		record["fix_instructions"] = "Handle empty input."
	}
	if overall == "REVIEW_BLOCKED" {
		record["blocked_category"] = "audit-failed"
		record["fix_instructions"] = "ESCALATE: empty input is still not handled."
	}
	writeJSON(ts, file, record)
	tested(ts, planDir, task, args[2])
}

// tested writes what `verify` would after a passing run.
func tested(ts *testscript.TestScript, planDir, subject, commit string) {
	file := filepath.Join(planDir, "reviews", subject+"-evidence.json")
	before, _ := os.ReadFile(ts.MkAbs(file))
	writeFile(ts, file, story.WithPassingRun(string(before), subject, commit))
}

// phasePass writes what an agent would after reviewing a phase as a whole.
func phasePass(ts *testscript.TestScript, args []string) {
	planDir, key, status := args[0], "phase-"+args[1], optional(args, 2, "PHASE_PASS_CLEAN")
	order, err := strconv.Atoi(args[1])
	ts.Check(err)
	findings, cycle := []object{}, 1
	if status != "PHASE_PASS_CLEAN" {
		findings, cycle = []object{{"severity": "Important", "description": "Two tasks disagree on a name."}}, 2
	}
	writeJSON(ts, filepath.Join(planDir, "reviews", "phase-pass-"+key+".json"), object{
		"phase_key":     key,
		"phase_file":    readLog(ts, planDir).phaseFile(order),
		"timestamp":     reviewTime,
		"reviewer_mode": "read-only",
		"findings":      findings,
		"loop_info":     loopInfo(cycle),
		"status":        status,
	})
	// Some scripts have no repository.
	if head, err := exec.Command("git", "-C", ts.MkAbs(planDir), "rev-parse", "HEAD").Output(); err == nil {
		tested(ts, planDir, key, strings.TrimSpace(string(head)))
	}
}

func loopInfo(cycle int) object {
	const fixRounds = 2
	return object{"current_cycle": cycle, "max_cycles": fixRounds, "cycles_remaining": max(0, fixRounds+1-cycle)}
}

type executionLog struct {
	Phases []struct {
		Order int
		File  string
		Tasks []struct{ ID, Name string }
	}
}

func readLog(ts *testscript.TestScript, planDir string) (log executionLog) {
	readIfValid(ts, filepath.Join(planDir, "log.json"), &log)
	return log
}

func (l executionLog) taskName(id string) string {
	for _, phase := range l.Phases {
		for _, task := range phase.Tasks {
			if strings.EqualFold(task.ID, id) {
				return task.Name
			}
		}
	}
	return id
}

func (l executionLog) phaseFile(order int) string {
	for _, phase := range l.Phases {
		if phase.Order == order {
			return phase.File
		}
	}
	return ""
}

// readIfValid tolerates a missing or damaged file, which some scripts are about.
func readIfValid(ts *testscript.TestScript, file string, into any) {
	if content, err := os.ReadFile(ts.MkAbs(file)); err == nil {
		_ = json.Unmarshal(content, into)
	}
}

func writeJSON(ts *testscript.TestScript, file string, record object) {
	content, err := json.MarshalIndent(record, "", "  ")
	ts.Check(err)
	writeFile(ts, file, string(content)+"\n")
}
