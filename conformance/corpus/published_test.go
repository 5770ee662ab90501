//go:build corpus

package corpus

import (
	"os"
	"testing"
)

// These are other people's plans, from public repositories, and so are not kept here:
//
//	POCKETTO_CORPUS=/path/to/them go test -tags corpus ./conformance/corpus
func TestThePublishedCorpus(t *testing.T) {
	dir := os.Getenv("POCKETTO_CORPUS")
	if dir == "" {
		t.Fatal("POCKETTO_CORPUS must name the folder")
	}
	corpus{dir: dir, graphs: 6, atBaseline: "9 tasks of 12", sharedCommits: 2, folders: map[string]expected{
		"2026-05-13-configurable-max-chars":      {flow: "T1→T2,T3(PARALLEL)"},
		"2026-06-16-admin-menu-match-visitor":    {flow: "T1→T2→T3,T4(PARALLEL)"},
		"2026-06-15-admin-dashboard-enhancement": {phases: "T1,T4,T6 T2,T3,T5,T8,T7"},
		"2026-06-15-mie-ayam-lariska-web-app": {
			refusal: "UNKNOWN_TASK_REF", vagueDepends: 2, strayPackets: 4, strayIn: "Task 10",
			errors: []string{"unknown-task-ref"},
		},
		"2026-06-15-paket-rekomendasi-redesign":        misshapen("packets-section", "phase-state", "plan-title"),
		"2026-06-18-web-app-comprehensive-improvement": misshapen(),
		"2026-06-16-web-app-performance-ux-review":     misshapen("packets-section", "plan-title"),
		"2026-06-19-phase2-improvements":               misshapen("packet-field", "packets-section", "plan-title"),
		"2026-07-13-linkedin-mcp-server": {
			refusal: "NO_TASKS", errors: []string{"packets-section", "plan-title"}, noLog: true,
		},
	}}.test(t)
}
