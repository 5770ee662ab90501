package secret

// A secret of no known format is recognised by the name that stands before it. Findings quote much
// code that only handles secrets, so the value must look like a literal.

import (
	"regexp"
	"strings"
	"sync"
)

const secretWords = `password|passwd|passphrase|secret|token|` +
	`(?:api|access|account|secret|private|signing|encryption)[_-]?key`

const (
	typedEquals = `:[ \t]*&?[A-Za-z][A-Za-z.\[\]]*(?: \| [A-Za-z]+)? +=` // as in `password: str = `
	valueForm   = `(["']?)([^\s"'\x60\\,;&(){}\[\]<>]+)([(\[<]?)`
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	assignment = lazily(`(?i)([\w-]*(?:` + secretWords + `|_pass|_pwd))` +
		`((?:["']\]?)?[ \t]*(?:` + typedEquals + `|:=|=>|[=:])[ \t]*)` + valueForm)
	option        = lazily(`(?i)(\B--[\w-]*(?:` + secretWords + `))( +)` + valueForm)
	login         = lazily(`(\bcurl\b[^\n|;]*? (?:-[a-zA-Z]*u *|--(?:proxy-)?user[ =])["']?[^\s:"']*:)([^\s"'\x60]+)`)
	authorization = lazily(`(?i)(authorization["']?[ \t]*[=:][ \t]*["']?(?:basic|bearer|token) +|\bbearer +)` +
		`([\w.~+/-]{12,}=*)`)
	memberPath   = lazily(`^[A-Za-z_]\w*(?:(?:\??\.|::)[A-Za-z_]\w*)+[!?]?$`)
	constantName = lazily(`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$`)
	placeholder  = lazily(`(?i)^(?:[$%*/=]|\.\.?/|your|undefined$|required$|optional$)`)
	variableName = lazily(`(?i)^[a-z_]*(?:base64|sha\d+|utf8|uint\d+|oauth2)[a-z_]*$|^[a-z_]+\d$`)
	commitID     = lazily(`^(?:[0-9a-f]{7,12}|[0-9a-f]{40})$`)
)

const (
	digits        = "0123456789"
	shortestValue = 6
)

func redactNamed(text string) string {
	text = authorization().ReplaceAllStringFunc(text, func(match string) string {
		parts := authorization().FindStringSubmatch(match)
		scheme, value := parts[1], parts[2]
		isBasic := strings.Contains(strings.ToLower(scheme), "basic") && value != strings.ToLower(value)
		if constantName().MatchString(value) || !isBasic && !strings.ContainsAny(value, digits) {
			return match
		}
		return scheme + mark
	})
	text = login().ReplaceAllStringFunc(text, func(match string) string {
		parts := login().FindStringSubmatch(match)
		if placeholder().MatchString(parts[2]) || strings.ContainsAny(parts[2][:1], "<{[") {
			return match
		}
		return parts[1] + mark
	})
	return redactValues(option(), redactValues(assignment(), text))
}

// redactValues takes a pattern of a name, a sign and a valueForm.
func redactValues(named *regexp.Regexp, text string) string {
	return named.ReplaceAllStringFunc(text, func(match string) string {
		parts := named.FindStringSubmatch(match)
		name, sign, quote, opener := parts[1], parts[2], parts[3], parts[5]
		value := strings.TrimRight(parts[4], ".")
		if opener != "" && quote == "" || !isLiteral(name, sign, value, quote != "") {
			return match
		}
		return name + sign + quote + mark + parts[4][len(value):] + opener
	})
}

func isLiteral(name, sign, value string, quoted bool) bool {
	isReference := placeholder().MatchString(value) || constantName().MatchString(value)
	inEnvironment := name == strings.ToUpper(name) && sign == "="
	hasDigit := strings.ContainsAny(value, digits)
	switch {
	case len(value) < shortestValue, isReference:
		return false
	case quoted:
		// After a colon, plain words are as likely a label, as in {password: "Password"}.
		return hasDigit || strings.Contains(sign, "=")
	case memberPath().MatchString(value):
		return false
	case inEnvironment, sign == "=" && strings.HasSuffix(value, "=="):
		return true
	}
	if isOption := strings.TrimSpace(sign) == ""; isOption {
		return hasDigit && !commitID().MatchString(value)
	}
	return hasDigit && !variableName().MatchString(value) && !commitID().MatchString(value)
}
