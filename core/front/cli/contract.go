package cli

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
)

// Contract is the version of the envelope.
const Contract = 3

// checkContract refuses a caller that needs another envelope than ours.
func checkContract(value string) error {
	if value == "" {
		return nil
	}
	text := strings.TrimSpace(value)
	needed, isWhole := wholeNumber(text)
	if !isWhole {
		return diag.Fail("BAD_CONTRACT", "--contract takes a whole number, not %s", diag.Quoted(value)).
			Remedy("use --contract %d", Contract)
	}
	if needed == Contract {
		return nil
	}
	mismatch := diag.Fail("CONTRACT_MISMATCH", "the caller needs contract %s, and this release speaks %d", text, Contract)
	if needed > Contract {
		return mismatch.Remedy("update Pocketto")
	}
	return mismatch.Remedy("update the skills; the last release to speak contract 2 is pocketto-pi 3.1.3")
}

// wholeNumber reads a number as JavaScript does: 3, 03, 3.0 and 0x3 are all 3.
func wholeNumber(text string) (number int64, ok bool) {
	if strings.Contains(text, "_") {
		return 0, false
	}
	if real, err := strconv.ParseFloat(text, 64); err == nil {
		return int64(real), real == float64(int64(real))
	}
	number, err := strconv.ParseInt(text, 0, 64)
	return number, err == nil
}
