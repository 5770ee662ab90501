package projects

import (
	"fmt"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

const lightLesson = "# Learning summary\n\n- Outcome: completed\n- Skills: git (guided)\n- Deepest hint: git=1\n" +
	"- Solution revealed: no\n\n## Concepts\n\nOutcome: the branch is clean.\n"

// journalOf writes the entries, oldest first, and returns the levels suggested and the lines warned of.
func journalOf(t *testing.T, entries ...string) (levels, lines string) {
	p := native.New(t)
	p.Write("AGENTS.md", profile)
	for day, entry := range entries {
		p.Write(fmt.Sprintf("docs/pocket/learning/2026-03-%02d-task.md", day+1), entry)
	}
	data := p.Must("edu")
	for _, suggestion := range data.Children("suggestions") {
		levels += suggestion.Text("to")
	}
	for _, warning := range data.Children("warnings") {
		lines += jsondoc.Compact(warning.Get("line"))
	}
	return levels, lines
}

func TestAJournalLineIsReadOrNamed(t *testing.T) {
	const promoted, twoSkills = "independent", "git (guided), css (guided)\n- Deepest hint: "
	const oneSkill = "git (guided)\n- Deepest hint: git=1"
	for name, c := range map[string]struct{ old, new, level, line string }{
		"as the template has it":        {"", "", promoted, ""},
		"a rung alone":                  {"git=1", "1", promoted, ""},
		"a deep rung alone":             {"git=1", "3", "", ""},
		"a rung with a remark":          {"git=1", "Rung 1 (where to look, once)", promoted, ""},
		"a colon":                       {"git=1", "git: 1", promoted, ""},
		"brackets":                      {"git=1", "git (0).", promoted, ""},
		"wrapped":                       {"git (guided)", "git\n  (guided)", promoted, ""},
		"a nested list":                 {oneSkill, twoSkills + "\n  - git=1\n  - css=4", promoted, ""},
		"no hint for two skills":        {oneSkill, twoSkills + "none", promoted, ""},
		"the deeper of two":             {"git=1", "git=3, git=1", "", ""},
		"the solution revealed":         {"revealed: no", "revealed: **Yes** (on request)", "", ""},
		"the solution shown":            {"revealed: no", "shown: yes", "", ""},
		"a question mark":               {"revealed: no", "revealed? yes", "", ""},
		"a dash":                        {"revealed: no", "revealed - yes", "", ""},
		"a dash before no":              {"revealed: no", "revealed - no", promoted, ""},
		"no word of the solution":       {"- Solution revealed: no\n", "", "", "1"},
		"a later section":               {"clean.\n", "clean.\n\nDeepest hint: 4\nSolution revealed: yes\n", "", "1213"},
		"handed over":                   {"completed", "Handed over", "", ""},
		"a rung alone for two skills":   {oneSkill, twoSkills + "1", "", "5"},
		"a skill with no rung":          {oneSkill, twoSkills + "git=1", "", "5"},
		"a rung for another skill":      {"git=1", "gti=1", "", "5"},
		"no such rung":                  {"git=1", "git=7", "", "5"},
		"no level":                      {"git (guided)", "git", "", "4"},
		"no such outcome":               {"completed", "nearly", "", "3"},
		"the template's own words":      {"revealed: no", "revealed: <yes or no>", "", "6"},
		"two answers":                   {"revealed: no", "revealed: no\n- Solution revealed: yes", "", "7"},
		"the line is in a fenced block": {"- Deepest hint: git=1\n", "\n```\nDeepest hint: git=1\n```\n", "", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			latest := strings.Replace(lightLesson, c.old, c.new, 1)
			level, line := journalOf(t, lightLesson, lightLesson, lightLesson, latest)
			equal(t, level, c.level)
			equal(t, line, c.line)
		})
	}
}

func TestLessonsFromBeforeAChangeOfLevelDoNotCountAgain(t *testing.T) {
	tooHard := strings.NewReplacer("guided", "independent", "git=1", "git=full").Replace(lightLesson)
	level, _ := journalOf(t, lightLesson, lightLesson, lightLesson, tooHard, tooHard)
	equal(t, level, "")
}

func TestASkillCanBeRemoved(t *testing.T) {
	for _, text := range []string{profile, strings.ReplaceAll(profile, "\n", "\r\n"), heading + strings.TrimSpace(settings)} {
		p := native.New(t)
		p.Write("AGENTS.md", text)
		p.Must("edu", "set", "--level", "tesing=guided")
		p.Must("edu", "set", "--remove-skill", "tesing")
		equal(t, p.Read("AGENTS.md"), text)

		equal(t, p.Run("edu", "set", "--remove-skill", "tesing").Code, "EDU_INPUT_INVALID")
		equal(t, p.Run("edu", "set", "--remove-skill", "git", "--level", "git=guided").Code, "EDU_INPUT_INVALID")
		equal(t, p.Run("edu", "set", "--remove-skill", "git", "--remove-skill", "testing").Code, "EDU_INPUT_INVALID")
		equal(t, p.Read("AGENTS.md"), text)

		data := p.Must("edu", "set", "--remove-skill", "git", "--remove-skill", "testing", "--level", "sql=guided")
		equal(t, jsondoc.Compact(data.Get("skills")), `{"sql":"guided"}`)
		equal(t, data.Children("changes")[1].Text("direction"), "removed")
	}
}
