package education

import (
	"slices"

	"pocketto/core/format/guide"
)

const (
	maxSuggestions = 2
	lightTasks     = 3 // in a row, for less guidance
	hardTasks      = 2 // in a row, for more
)

// Suggestion is a change of level that the journal speaks for.
type Suggestion struct {
	Skill  string `json:"skill"`
	From   string `json:"from"`
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// Suggest judges the skills by their lessons, newest first.
func Suggest(skills []guide.Setting, lessons []Lesson) []Suggestion {
	var suggestions []Suggestion
	for _, skill := range skills {
		light := func(l Lesson) bool { return l.Completed && !l.Revealed && l.Hints[skill.Key] <= WhereToLook }
		hard := func(l Lesson) bool { return l.Hints[skill.Key] == FullExplanation }
		to, reason := -1, ""
		switch at := slices.Index(guide.Levels, skill.Value); {
		case streak(skill, lessons, light) >= lightTasks:
			to, reason = at+1, "the last three tasks were completed with light hints at most"
		case streak(skill, lessons, hard) >= hardTasks:
			to, reason = at-1, "the last two tasks needed the full explanation"
		}
		if to >= 0 && to < len(guide.Levels) && len(suggestions) < maxSuggestions {
			suggestions = append(suggestions, Suggestion{skill.Key, skill.Value, guide.Levels[to], reason})
		}
	}
	return suggestions
}

// streak counts a skill's latest lessons in a row that hold. One at another level ends the row,
// and so does one that cannot be read, which may have been of any skill.
func streak(skill guide.Setting, lessons []Lesson, holds func(Lesson) bool) (length int) {
	for _, lesson := range lessons {
		level := lesson.Levels[skill.Key]
		if ofOtherSkills := lesson.Levels != nil && level == ""; ofOtherSkills {
			continue
		}
		if lesson.Unreadable != nil || level != skill.Value || !holds(lesson) {
			break
		}
		length++
	}
	return length
}
