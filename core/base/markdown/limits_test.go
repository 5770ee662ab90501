package markdown

import (
	"strings"
	"testing"
)

func TestWhatWouldBeSlowToParseIsRefusedByName(t *testing.T) {
	deep := strings.Repeat("- ", 30) + "a\n"
	for source, limit := range map[string]string{
		deep + strings.Repeat("\n", 20_000):                      "500,000",
		deep + strings.Repeat("lazy\n", 20_000):                  "500,000",
		deep + "\nout\n" + strings.Repeat("\n", 20_000):          "",
		"# " + strings.Repeat("a", 70_000):                       "64 KiB",
		strings.Repeat("# "+strings.Repeat("a", 998)+"\n", 1100): "1 MiB",
		"```\n# " + strings.Repeat("a", 70_000) + "\n```\n":      "",
	} {
		if _, err := Parse("plan.md", source); (err == nil) != (limit == "") || err != nil && !strings.Contains(err.Error(), limit) {
			t.Errorf("%.40q gave %v, want the limit %q", source, err, limit)
		}
	}
}
