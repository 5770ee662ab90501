package education

import (
	"cmp"
	"strings"

	"pocketto/core/rules/decision"
)

// Decision asks to change or replace the profile. It asks nothing for settings that will be refused.
func (o Options) Decision(verb string) decision.Decision {
	settings, err := o.Settings()
	if err != nil {
		return decision.None
	}
	var lines []string
	for _, setting := range settings {
		setting.Value = cmp.Or(setting.Value, "removed")
		lines = append(lines, setting.String())
	}
	return decision.ProfileID.Ask(verb + " your Education profile (" + strings.Join(lines, ", ") + ")?")
}
