// Package mode reads and writes the settings of the Enterprise skills, a block
// in the agent's memory file.
package mode

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

const (
	title   = "Pocket Enterprise"
	invalid = "MODE_CONFIG_INVALID"
)

// files are in the order in which a later block hides an earlier one.
var files = []string{"AGENTS.md", "CLAUDE.md"}

const (
	enabledKey  = "enterprise"
	strategyKey = "branch_strategy"
	createPRKey = "create_pr"
	approvalKey = "require_approval"
)

// Keys are the settings, in the order in which they are written.
var Keys = []string{enabledKey, strategyKey, createPRKey, approvalKey}

func choices(key string) []string {
	if key == strategyKey {
		return []string{"branch", "main-local"}
	}
	return []string{"true", "false"}
}

// Settings is a memory file's block. The zero value is none.
type Settings struct {
	source  *store.Source
	doc     *markdown.Document
	values  map[string]string
	lines   map[string]int
	heading int
	end     int // the line of the closing fence; 0 without a block
}

func (s Settings) enabled() bool { return s.values[enabledKey] == "true" }

// MainLocal reports that work stays on the main branch.
func (s Settings) MainLocal() bool { return s.values[strategyKey] == "main-local" }

func readFile(w *world.World, file string, warnings *diag.List) (s Settings, err error) {
	s.values, s.lines = map[string]string{}, map[string]int{}
	if s.source, err = store.Read(w, file, invalid); s.source == nil {
		return s, err
	}
	if s.doc, err = markdown.Parse(file, s.source.Text); err != nil {
		return s, err
	}
	lines := s.doc.Lines
	s.heading = slices.IndexFunc(lines, func(line markdown.Line) bool {
		level, text := markdown.SplitHeading(line.Text)
		return !line.Literal() && level == 2 && strings.EqualFold(markdown.Squeeze(text), title)
	})
	if s.heading < 0 {
		return s, nil
	}
	opener := s.heading + 1
	for opener < len(lines) && lines[opener].Kind != markdown.Fenced && lines[opener].Kind != markdown.Heading {
		opener++
	}
	if opener == len(lines) || lines[opener].Kind == markdown.Heading || lines[opener].Open {
		return s, diag.Fail(invalid, "this section has no complete code fence").At(s.doc.At(s.heading, 0)).
			Remedy("put its settings between two lines of ```")
	}
	inFence := func(line markdown.Line) bool { return line.Kind == markdown.Fenced && line.Opener == opener }
	s.end = opener
	for s.end+1 < len(lines) && inFence(lines[s.end+1]) {
		s.end++
	}
	for line := opener + 1; line < s.end; line++ {
		if err := s.readLine(line, warnings); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s Settings) readLine(line int, warnings *diag.List) error {
	text, _, _ := strings.Cut(s.doc.Lines[line].Text, "#")
	key, value, _ := strings.Cut(text, ":")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch place := s.doc.At(line, 0); {
	case strings.TrimSpace(text) == "":
	case key == "" || value == "":
		return diag.Fail(invalid, "this line is not a setting").At(place).Remedy("write `key: value`")
	case !slices.Contains(Keys, key):
		warnings.Add(diag.Warn("mode-key", "%s is not a setting, and has no effect", diag.Quoted(key)).At(place).
			Remedy("use one of: %s", strings.Join(Keys, ", ")))
	default:
		s.values[key], s.lines[key] = value, line
		if refusal := badValue(key, value); refusal != nil {
			return refusal.At(place)
		}
	}
	return nil
}

func badValue(key, value string) *diag.Finding {
	if slices.Contains(choices(key), value) {
		return nil
	}
	return diag.Fail(invalid, "%s is not a value of %s", diag.Quoted(value), key).
		Remedy("write %s", strings.Join(choices(key), " or "))
}

// missing is the first setting that is required and absent, or empty.
func (s Settings) missing() string {
	for _, key := range []string{enabledKey, strategyKey, createPRKey} {
		if s.values[key] == "" && (key == enabledKey || s.enabled()) {
			return key
		}
	}
	return ""
}

// Read returns the settings that count in a folder.
func Read(w *world.World, dir string, warnings *diag.List) (Settings, error) {
	var winner Settings
	for _, name := range files {
		s, err := readFile(w, world.Join(dir, name), warnings)
		switch {
		case err != nil:
			return s, err
		case s.end == 0:
		case s.missing() == enabledKey:
			warnings.Add(diag.Warn("mode-key", "this block does not set `enterprise`, so it does not count").
				At(s.doc.At(s.heading, 0)).Remedy("add `enterprise: true` or `false`"))
		case s.missing() != "":
			return s, diag.Fail(invalid, "this block lacks %s", s.missing()).At(s.doc.At(s.heading, 0)).
				Remedy("add it: %s", strings.Join(choices(s.missing()), " or "))
		default:
			winner = s
		}
	}
	return winner, nil
}

func findDir(w *world.World, typed string) (string, error) {
	if info, _ := w.Stat(w.Abs(typed)); !info.IsDir() {
		return "", diag.Fail("NOT_FOUND", "there is no folder %s", diag.Quoted(typed)).Remedy("give the project's folder")
	}
	return w.Abs(typed), nil
}
