package events

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pocketto/enterprise/body"
	"pocketto/enterprise/github"
)

// The command line can still choose another.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestTheFingerprintIsPockettoPis(t *testing.T) {
	if got := fingerprint("src/a.go", "stage-2:important", " Missing nil check\r\n", 0); got != "ff34a6073e28afa4" {
		t.Error(got)
	}
}

func TestFindingsKeepOneThreadEachThroughAnyRoundsOfReview(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads := map[string][]posted{}
		var findings []*finding
		for range 4 {
			earlier := findings
			findings = nil
			for _, task := range []string{"T1", "T2"} {
				for index, text := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 4).Draw(t, task) {
					findings = append(findings, &finding{Finding: body.Finding{Task: task, Description: text}, index: index})
				}
			}
			for _, thread := range match(findings, threads) {
				thread.Resolved = true
			}
			count := func(list []*finding, like *finding) int {
				return len(slices.DeleteFunc(slices.Clone(list), func(f *finding) bool { return f.Finding != like.Finding }))
			}
			used := map[*github.Thread]bool{}
			for _, f := range findings {
				if f.thread == nil {
					if threads[f.fingerprint] != nil || count(findings, f) <= count(earlier, f) {
						t.Fatalf("%v would be posted again", f.Finding)
					}
					f.thread = &github.Thread{Body: f.Task + f.Description}
					threads[f.fingerprint] = []posted{{f.thread, body.Mark{Task: f.Task}, true}}
				}
				if used[f.thread] || f.thread.Body != f.Task+f.Description {
					t.Fatalf("%v has another finding's thread", f.Finding)
				}
				used[f.thread] = true
			}
			for _, group := range threads {
				if !used[group[0].Thread] && !group[0].Resolved {
					t.Fatalf("the thread of %s is still open", group[0].Body)
				}
			}
		}
	})
}
