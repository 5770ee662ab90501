package guard

import (
	"slices"
	"strings"

	"pocketto/core/base/shell"
)

// among reports that a word is in a list that spaces separate.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// hasOption reports one of some letters, alone or in a group as in -rf, or one of some whole options.
func hasOption(args []string, letters, names string) bool {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return false
		case among(name, names), shell.IsFlag(arg) && arg[1] != '-' && strings.ContainsAny(name, letters):
			return true
		}
	}
	return false
}

func onlyOptions(args []string, names string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !among(arg, names) })
}

// cutValues takes out the options that have a value, and their values. A letter may end a group, as in -am.
func cutValues(args []string, letters, names string) (rest, values []string) {
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		last := len(args[i]) - 1
		endsGroup := shell.IsFlag(args[i]) && args[i][1] != '-' && strings.Contains(letters, args[i][last:])
		switch {
		case joined && among(name, names):
			values = append(values, value)
		case (endsGroup || among(name, names)) && i+1 < len(args):
			if endsGroup && last > 1 {
				rest = append(rest, args[i][:last])
			}
			i++
			values = append(values, args[i])
		default:
			rest = append(rest, args[i])
		}
	}
	return rest, values
}
