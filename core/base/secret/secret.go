// Package secret keeps credentials out of the text that we store or publish.
package secret

import (
	"regexp"
	"strings"
	"sync"

	"pocketto/core/base/diag"
)

const mark = "[redacted]"

// A prefix that could end an ordinary word, as "sk-" ends "task-", must start one.
var tokenForms = []string{
	`gh[pousr]_[A-Za-z0-9]{30,}`, `github_pat_\w{30,}`, `glpat-[\w-]{20,}`, `npm_[A-Za-z0-9]{36,}`,
	`(?:AKIA|ASIA)[A-Z0-9]{16}\b`, `AIza[\w-]{35}`, `xox[abprs]-[\w-]{20,}`,
	`\bsk-(?:ant|proj)-[\w-]{30,}`, `\bsk-[\w-]*[A-Za-z0-9]{32}[\w-]*`, `\b[sr]k_live_[A-Za-z0-9]{20,}`,
	`\bhf_[A-Za-z0-9]{30,}`, `hooks\.slack\.com/(?:services|workflows|triggers)/[\w/-]{20,}`,
	`discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,}`,
	`\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}`,
	`-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?-----END [A-Z ]*PRIVATE KEY-----|[\w\s+/=]*)`,
}

// Most commands store no free text, so the patterns are compiled on first use.
var (
	tokens    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(tokenForms, "|")) })
	passwords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+@`) })
)

// Redact removes what is recognisably a secret. Terminal escapes go first, since one may stand inside it.
func Redact(text string) string {
	if text == "" {
		return ""
	}
	text = tokens().ReplaceAllString(diag.WithoutEscapes(text), mark)
	return redactNamed(passwords().ReplaceAllString(text, "${1}"+mark+"@"))
}
