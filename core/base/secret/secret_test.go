package secret

import (
	"strings"
	"testing"
)

func TestOnlySecretsAreRedacted(t *testing.T) {
	tail := strings.Repeat("a1", 18)
	for text, want := range map[string]string{
		"use ghp_" + tail + ".":           "use [redacted].",
		"_ghp_" + tail + "_":              "_[redacted]_",
		"ghp_\x1b[1m" + tail + "\x1b[0m":  "[redacted]",
		"github_pat_11_" + tail:           "[redacted]",
		"glpat-" + tail + " npm_" + tail:  "[redacted] [redacted]",
		"https://me:p@ss@example.com/a@b": "https://me:[redacted]@example.com/a@b",
		"a -----BEGIN EC " + "PRIVATE KEY-----\nAbc=\n-----END EC PRIVATE KEY----- b": "a [redacted] b",
		"https://example.com:8443/acme/token-api credentials":                         "https://example.com:8443/acme/token-api credentials",
		"task-" + tail:        "task-" + tail,
		"npm_config_registry": "npm_config_registry",
	} {
		if got := Redact(text); got != want || Redact(got) != got {
			t.Errorf("%q became %q", text, got)
		}
	}
}
