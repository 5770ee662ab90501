package plan

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A declared path is a file, a folder or a pattern. Square brackets are not
// special in it, since web frameworks put them in the names of files.

const wildcards = "*?{"

// Matching backtracks at each star and choice, so a pattern with more covers all below its stem.
const maxWildcards = 8

var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// IsPattern tells a declared path with wildcards from the name of one file or folder.
func IsPattern(declared string) bool { return strings.ContainsAny(declared, wildcards) }

// Stem is what every file that a declared path takes in starts with.
func Stem(declared string) string {
	if wild := strings.IndexAny(declared, wildcards); wild >= 0 {
		return declared[:strings.LastIndexByte(declared[:wild], '/')+1]
	}
	if declared == "." {
		return ""
	}
	return declared
}

// Covers reports whether a declared path takes in a file: it names or matches the file, or a folder above it.
func Covers(declared, file string) bool {
	rest, belowStem := strings.CutPrefix(file, Stem(declared))
	switch {
	case !belowStem:
		return false
	case !IsPattern(declared):
		return declared == "." || rest == "" || rest[0] == '/'
	case tooIntricate(declared):
		return true
	}
	for name := file; name != "." && name != "/"; name = path.Dir(name) {
		if matches(declared, name) {
			return true
		}
	}
	return false
}

func tooIntricate(pattern string) bool {
	return strings.Count(pattern, "*")+strings.Count(pattern, "{") > maxWildcards
}

// matches takes a pattern that is malformed, as with an open brace, to match anything.
func matches(pattern, name string) bool {
	matched, err := doublestar.Match(literalBrackets.Replace(pattern), name)
	return matched || err != nil
}

// Overlap reports whether two declared paths may take in the same file, on any system. In doubt, they may.
func Overlap(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return Covers(a, b) || Covers(b, a) || mayHold(a, b) || mayHold(b, a)
}

// mayHold reports whether a pattern could match something that a folder or another pattern takes in.
func mayHold(pattern, other string) bool {
	isFile := !IsPattern(other) && path.Ext(strings.TrimPrefix(path.Base(other), ".")) != ""
	if !IsPattern(pattern) || isFile {
		return false
	}
	if !IsPattern(other) {
		other += "/"
	}
	// A pattern of one level matches nothing inside a folder that it does not match itself.
	below, inStem := strings.CutPrefix(Stem(other), Stem(pattern))
	wild := strings.TrimPrefix(pattern, Stem(pattern))
	oneLevel := !strings.Contains(wild, "/") && !strings.Contains(wild, "**")
	if folder, _, inFolder := strings.Cut(below, "/"); inStem && inFolder && oneLevel {
		return Covers(pattern, Stem(pattern)+folder)
	}
	return inStem
}
