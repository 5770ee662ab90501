package projects

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

const (
	heading  = "## Pocket Education\n\n"
	settings = "education: true\nprofile_schema: 1\nskill.git: guided\nskill.testing: foundation\n"
	fence    = "```\n"
	profile  = heading + "Note: the learner writes.\n\n" + fence + settings + fence
)

func equal[V comparable](t native.T, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func withInput(p *native.Project, input string, args ...string) native.Result {
	return p.Call(host.Request{Args: args, Input: strings.NewReader(input)}, nil)
}

func link(t *testing.T, p *native.Project, target, name string) {
	t.Helper()
	if err := os.Symlink(target, p.Path(name)); err != nil {
		t.Fatal(err)
	}
}

func TestAProfileReadsTheSameHoweverItIsTyped(t *testing.T) {
	for name, text := range map[string]string{
		"fenced":                    profile,
		"without its fence":         heading + "Note: the learner writes.\n\n" + settings + "\nMore prose: follows here.\n",
		"bare, with comments":       heading + strings.Replace(settings, "skill.testing", "# since March\n\nskill.testing", 1) + "\n# Other\n\nkey: value\n",
		"bare, before a code block": heading + settings + "\n" + fence + "make test\n" + fence,
		"comments in the fence":     heading + "```yaml\n# mine\n" + strings.Replace(settings, "guided", "guided # for now", 1) + "# the end\n" + fence,
		"tildes":                    heading + "~~~\n" + settings + "~~~\n",
		"CRLF and a BOM":            "\uFEFF" + strings.ReplaceAll(profile, "\n", "\r\n"),
		"trailing spaces":           strings.ReplaceAll(profile, "\n", "  \n"),
		"a loose heading":           strings.Replace(profile, "## Pocket Education", "##  pocket education ##", 1),
		"after a quoted example":    "````\n" + strings.Replace(profile, "true", "maybe", 1) + "````\n\n" + profile,
		"right after HTML":          "</details>\n" + profile,
	} {
		t.Run(name, func(t *testing.T) {
			p := native.New(t)
			p.Write("AGENTS.md", text)
			equal(t, jsondoc.Compact(p.Must("edu")), `{"education":true,"profile_schema":1,"teaching_mode":"guided","journal":true,`+
				`"skills":{"git":"guided","testing":"foundation"},"source":"AGENTS.md","suggestions":[],"warnings":[]}`)
		})
	}
}

func TestADamagedProfileIsAnErrorAtItsLineAndNeverOff(t *testing.T) {
	edit := func(old, replacement string) string { return strings.Replace(profile, old, replacement, 1) }
	many := ""
	for i := range 15 {
		many += fmt.Sprintf("skill.s%d: guided\n", i)
	}
	for name, c := range map[string]struct {
		text string
		line int
	}{
		"an unknown key":                       {edit("education:", "educaton:"), 6},
		"a value in capitals":                  {edit("true", "True"), 6},
		"no colon":                             {edit("skill.git:", "skill.git"), 8},
		"a bad id":                             {edit("skill.git", "skill.1git"), 8},
		"a repeated key":                       {edit("skill.testing", "skill.git"), 9},
		"no schema":                            {edit("profile_schema: 1\n", ""), 1},
		"no skill":                             {heading + "education: true\nprofile_schema: 1\n", 1},
		"seventeen skills":                     {edit("skill.git", many+"skill.git"), 24},
		"an unclosed fence":                    {heading + fence + settings + "\n## Build\n\n" + fence + "make\n" + fence, 3},
		"a fence only in a later section":      {heading + "## Build\n\n" + fence + settings + fence, 1},
		"two sections":                         {profile + profile, 11},
		"hidden by an unclosed comment":        {"<!-- draft\n\n" + profile, 1},
		"a mistyped key after bare settings":   {heading + settings + "skil.css: guided\n", 7},
		"a mistyped value after bare settings": {heading + settings + "skill.css: very guided\n", 7},
		"UTF-16":                               {"\xff\xfe" + strings.Join(strings.Split(profile, ""), "\x00") + "\x00", 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := native.New(t)
			p.Write("AGENTS.md", c.text)
			p.Write("CLAUDE.md", profile)
			result := p.Run("edu")
			equal(t, result.Code, "EDU_CONFIG_INVALID")
			equal(t, result.Error.Child("details").Children("findings")[0].Int("line"), c.line)
		})
	}
}

func TestALaterSchemaAsksForAnUpdateWhateverItsKeys(t *testing.T) {
	p := native.New(t)
	p.Write("AGENTS.md", heading+fence+"pace: slow\nprofile_schema: 2\n"+fence)
	equal(t, p.Run("edu").Code, "EDU_SCHEMA_UNSUPPORTED")
}

func TestAFileWithNoProfileMayBeInAnyEncoding(t *testing.T) {
	p := native.New(t)
	p.Write("AGENTS.md", "# Caf\xe9 for adult education\n")
	equal(t, p.Must("edu").Bool("education"), false)
}

func TestTooManyLevelsAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	p := native.New(t)
	args := []string{"edu", "init"}
	for i := range 17 {
		args = append(args, "--level", fmt.Sprintf("s%d=guided", i))
	}
	equal(t, p.Run(args...).Code, "EDU_CONFIG_INVALID")
	entries, _ := os.ReadDir(p.Dir)
	equal(t, len(entries), 0)
	p.Must(args[:len(args)-2]...)
	before := p.Read("AGENTS.md")
	equal(t, p.Run("edu", "set", "--level", "more=guided").Code, "EDU_CONFIG_INVALID")
	equal(t, p.Read("AGENTS.md"), before)
}

// surroundings is text that people keep in a memory file, with mixed line ends.
func surroundings(t *rapid.T, label string) string {
	blocks := []string{"# Notes", "## Build", "key: value", "- a  ", "", "é\t", "```sh\nmake\n```", "<!-- mine -->", "```\n## Pocket Education\n<!-- pocket-init:end -->\n```"}
	text := ""
	for _, block := range rapid.SliceOfN(rapid.SampledFrom(blocks), 0, 6).Draw(t, label) {
		text += strings.ReplaceAll(block+"\n", "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
	}
	return text
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := native.New(t)
		before := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark") + "Intro\r\n" + surroundings(t, "before")
		between, after := "\n## Mine\n"+surroundings(t, "between"), "\n"+surroundings(t, "after")+"no line end"
		p.Write("AGENTS.md", before)
		p.Must("edu", "init", "--level", "git=guided")
		p.Write("AGENTS.md", p.Read("AGENTS.md")+between)
		equal(t, withInput(p, "old", "guide", "--file", "AGENTS.md", "--input", "-").Status, 0)
		first := strings.Replace(p.Read("AGENTS.md"), "git: guided", "git:  guided # guided by me", 1) + after
		equal(t, strings.HasPrefix(first, before) && strings.Contains(first, between), true)
		p.Write("AGENTS.md", first)

		p.Must("edu", "set", "--level", "git=independent", "--journal", "false", "--level", "css=guided")
		equal(t, withInput(p, "new", "guide", "--file", "AGENTS.md", "--input", "-").Status, 0)
		equal(t, p.Read("AGENTS.md"), strings.NewReplacer(
			"guided # guided by me", "independent # guided by me\r\nskill.css: guided", "journal: true", "journal: false", "\r\nold\r\n", "\r\nnew\r\n",
		).Replace(first))
	})
}

func TestAResetReplacesADamagedProfileAndNothingElse(t *testing.T) {
	const rest = "\n## Build\n\n```\nmake\n```\n"
	fresh := native.New(t)
	fresh.Must("edu", "init", "--level", "css=guided")
	for _, damaged := range []string{profile, heading, heading + fence + "junk\n", heading + settings, strings.Replace(profile, ": 1", ": 2", 1)} {
		p := native.New(t)
		damaged = strings.TrimRight(damaged, "\n") + "\n"
		p.Write("CLAUDE.md", "Intro\n\n"+damaged+rest)
		equal(t, p.Run("edu", "init", "--level", "css=guided").Code, "EDU_PROFILE_EXISTS")
		equal(t, p.Must("edu", "init", "--reset", "--level", "css=guided").Text("action"), "reset")
		equal(t, p.Read("CLAUDE.md"), "Intro\n\n"+fresh.Read("AGENTS.md")+rest)
	}
}

func TestLinkedMemoryFilesAreOneFile(t *testing.T) {
	p := native.New(t)
	p.Write("AGENTS.md", "Intro\n")
	link(t, p, "AGENTS.md", "CLAUDE.md")
	p.Must("edu", "init", "--level", "git=guided", "--file", "CLAUDE.md")
	p.Must("edu", "init", "--reset", "--level", "css=guided", "--file", "CLAUDE.md")
	target, _ := os.Readlink(p.Path("CLAUDE.md"))
	equal(t, target, "AGENTS.md")
	equal(t, strings.Contains(p.Read("AGENTS.md"), "skill.css"), true)
}

func TestALinkOutOfTheProjectIsNotWrittenThrough(t *testing.T) {
	p := native.New(t)
	p.Write("../home/notes", "mine\n")
	link(t, p, "../home/notes", "AGENTS.md")
	equal(t, p.Run("edu", "init", "--level", "git=guided").Code, "WRITE_FAILED")
	equal(t, p.Read("../home/notes"), "mine\n")
}

func TestParallelChangesAreAllKept(t *testing.T) {
	p := native.New(t)
	p.Write("AGENTS.md", profile)
	var calls sync.WaitGroup
	for i := range 6 {
		calls.Go(func() { p.Run("edu", "set", "--level", fmt.Sprintf("s%d=guided", i)) })
	}
	calls.Wait()
	equal(t, len(p.Must("edu").Child("skills").Members), 8)
}

func TestTheJournalSuggestsLevels(t *testing.T) {
	const easy, hard = "completed guided 1", "completed guided full"
	for name, c := range map[string]struct {
		entries []string // oldest first
		to      string
	}{
		"three light tasks":         {[]string{hard, easy, "completed guided none", easy}, "independent"},
		"only two":                  {[]string{easy, easy}, ""},
		"one handed over":           {[]string{easy, "handed-over guided 0", easy}, ""},
		"one with a deeper hint":    {[]string{easy, easy, easy, "completed guided 2"}, ""},
		"tasks at an earlier level": {[]string{"completed foundation 1", easy, easy}, ""},
		"two full explanations":     {[]string{easy, hard, hard}, "foundation"},
	} {
		t.Run(name, func(t *testing.T) {
			p := native.New(t)
			p.Write("AGENTS.md", profile)
			for day, entry := range c.entries {
				facts := strings.Fields(entry)
				p.Write(fmt.Sprintf("docs/pocket/learning/2026-03-%02d-task.md", day+1),
					fmt.Sprintf("- **Outcome:** %s\r\n- Skills: css (guided), `git` (%s)\r\n"+
						"- Deepest hint: css=4, git = %s\r\n- Solution revealed: no\r\n", facts[0], facts[1], facts[2]))
			}
			to := ""
			for _, suggestion := range p.Must("edu").Children("suggestions") {
				to += suggestion.Text("to")
			}
			equal(t, to, c.to)
		})
	}
}

func TestAnAgentCannotChangeAProfileUnasked(t *testing.T) {
	p := native.New(t)
	p.Write("AGENTS.md", profile)
	for _, args := range [][]string{{"set", "--education", "false"}, {"init", "--reset", "--level", "git=independent"}} {
		equal(t, p.Call(host.Request{Args: append([]string{"--json", "edu"}, args...), Agent: true}, nil).Code, "DECISION_REQUIRED")
	}
	equal(t, p.Read("AGENTS.md"), profile)
}

func TestAgentsImplementOnceTheLearnerHasAllowedIt(t *testing.T) {
	const plan = "docs/pocket/plans/2026-03-02-word-tally"
	p := native.New(t)
	if err := os.CopyFS(p.Dir, os.DirFS(root+"testdata/example")); err != nil {
		t.Fatal(err)
	}
	p.Write("AGENTS.md", profile)
	p.Init()
	p.Must("structure", plan+"/execution-plan.md")
	p.Must("log", "init", plan)
	p.Must("records", "commit", plan)
	for grant, kind := range map[string]string{"start": "learn", "education": "implement"} {
		result := p.Call(host.Request{Args: []string{"next", "--json"}, Agent: true, Grants: []string{grant}}, nil)
		equal(t, result.Data.Children("steps")[0].Text("kind"), kind)
	}
}
