package testoutput

import (
	"slices"
	"strconv"
	"strings"
)

// counts reads "1 failed, 2 passed" by the word after each number. It is nil for other text.
func counts(text, separator string) map[string]int {
	if text == "" || !isDigit(text[0]) {
		return nil
	}
	found := map[string]int{}
	for part := range strings.SplitSeq(text, separator) {
		digits, word, _ := strings.Cut(strings.TrimSpace(part), " ")
		number, err := strconv.Atoi(digits)
		if err != nil || word == "" {
			return nil
		}
		found[word] = number
	}
	return found
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func startsWithAny(line string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// untimed removes a closing " (2 ms)", " (1.5s)" or " 2ms".
func untimed(text string) (rest string, wasTimed bool) {
	inner, bracketed := strings.CutSuffix(text, ")")
	unitless := strings.TrimRight(inner, "ms")
	rest = strings.TrimRight(strings.TrimSuffix(unitless, " "), "0123456789.")
	hasNumber := unitless != inner && len(rest) < len(unitless) && isDigit(unitless[len(rest)])
	opener := " "
	if bracketed {
		opener = " ("
	}
	if rest, opens := strings.CutSuffix(rest, opener); opens && hasNumber {
		return rest, true
	}
	return text, false
}

// sections gathers the lines from each that starts a section up to one that ends it.
func sections(lines []string, starts, ends func(line string) bool) (kept []string) {
	inside := false
	for _, line := range lines {
		if inside {
			inside = !ends(line)
		} else {
			inside = starts(line)
		}
		if inside {
			kept = append(kept, line)
		}
	}
	return kept
}
