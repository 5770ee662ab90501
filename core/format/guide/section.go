package guide

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

const title = "Pocket Education"

// Section is the Education section of a memory file, valid or not.
type Section struct {
	*Memory
	heading, last int // its lines, through the end of its settings
	first, end    int // the lines of its settings
	broken        *diag.Finding
}

// MayHoldSection is a quick look at a file's bytes. One that holds no profile may be in any state.
func MayHoldSection(raw string) bool {
	unpadded := strings.ReplaceAll(raw, "\x00", "") // UTF-16 pads its letters with zeros
	return strings.Contains(strings.ToLower(markdown.Squeeze(unpadded)), strings.ToLower(title))
}

// DecodeSection is the Education section in a file's bytes, or nil.
func DecodeSection(file, raw string) (*Section, error) {
	memory, err := ParseMemory(file, raw, Invalid)
	if err != nil {
		return nil, err
	}
	return memory.Section()
}

// InForce is the last section's profile, if all are valid; nil with no section.
func InForce(sections []*Section) (profile *Profile, err error) {
	for _, section := range sections {
		if profile, err = section.Profile(); err != nil {
			return nil, err
		}
	}
	return profile, nil
}

func (m *Memory) fail(line int, message, remedy string) *diag.Finding {
	return diag.Fail(Invalid, "%s", message).At(m.At(line, 0)).Remedy("%s", remedy)
}

// Section finds the file's Education section, or is nil.
func (m *Memory) Section() (*Section, error) {
	var s *Section
	for i, line := range m.Lines {
		switch level, text := markdown.SplitHeading(line.Text); {
		case level != 2 || !strings.EqualFold(markdown.Squeeze(text), title) || line.Literal() && !line.Open:
		case line.Open:
			return nil, m.fail(line.Opener, "this is never closed, and hides the Education profile", "close the fence or comment")
		case s != nil:
			return nil, m.fail(i, "the file has two Education sections", "delete one").See(m.At(s.heading, 0), "the first")
		default:
			s = &Section{Memory: m, heading: i}
			s.locate()
		}
	}
	return s, nil
}

// locate finds the settings: those in the first fence, or else bare lines.
func (s *Section) locate() {
	s.last = s.heading
	for i := s.heading + 1; i < len(s.Lines) && !s.endsSection(i); i++ {
		marks := markdown.FenceMarks(s.Lines[i].Text)
		switch {
		case s.Lines[i].Kind == markdown.Comment:
		case marks != "" && s.first == 0:
			s.fenced(i, marks)
			return
		case s.Lines[i].Kind != markdown.Fenced && s.isSetting(i):
			if s.first == 0 {
				s.first = i
			}
			s.end = i + 1
		}
		if strings.TrimSpace(s.Lines[i].Text) != "" {
			s.last = i
		}
	}
	if s.first == 0 {
		s.broken = s.fail(s.heading, "this section has no settings",
			"add them, delete the section, or start again with `edu init --reset`")
		return
	}
	// A mistyped key at either end is a fault, not prose.
	for s.isPair(s.first - 1) {
		s.first--
	}
	for s.isPair(s.end) {
		s.end++
	}
	s.last = s.end - 1
}

func (s *Section) fenced(opener int, marks markdown.Marks) {
	s.first, s.last = opener+1, opener
	for s.end = s.first; s.end < len(s.Lines) && !s.endsSection(s.end); s.end++ {
		if strings.TrimSpace(s.Lines[s.end].Text) != "" {
			s.last = s.end
		}
		if marks.MatchedBy(s.Lines[s.end].Text) {
			return
		}
	}
	s.broken = s.fail(opener, "this fence is never closed", "add "+string(marks)+" after the last setting")
}

// endsSection reports a heading or a marker of the guide. "# text" above a
// setting, or above the closing fence, is a comment.
func (s *Section) endsSection(line int) bool {
	if s.marker(line) != "" {
		return true
	}
	if level, _ := markdown.SplitHeading(s.Lines[line].Text); level != 1 && level != 2 || s.Lines[line].Kind == markdown.Comment {
		return false
	}
	for _, next := range s.Lines[line+1 : min(line+maxComment, len(s.Lines))] {
		if key, value := cutSetting(next.Text); key != "" {
			// If it opens a block of the next section instead, the file's last fence is left open.
			inClosedFence := s.Lines[line].Kind == markdown.Fenced && !s.Lines[len(s.Lines)-1].Open
			closes := inClosedFence && markdown.FenceMarks(key) == markdown.Marks(key)
			return !closes && (!isKey(key) || value == "")
		}
	}
	return true
}

// maxComment bounds the search for what follows a comment, in lines.
const maxComment = 100

func (s *Section) isPair(line int) bool {
	if line >= len(s.Lines) {
		return false
	}
	key, value := cutSetting(s.Lines[line].Text)
	return len(strings.Fields(key)) == 1 && len(strings.Fields(value)) == 1
}

func (s *Section) isSetting(line int) bool {
	key, _ := cutSetting(s.Lines[line].Text)
	// Two of the keys could also start a sentence.
	return isKey(key) && (s.isPair(line) || key != Education && key != Journal)
}

func isKey(key string) bool {
	switch key {
	case Education, Schema, TeachingMode, Journal:
		return true
	}
	return strings.HasPrefix(key, SkillPrefix)
}

// Reset is the file with a new section in place of this one.
func (s *Section) Reset(section string) string { return s.Replace(s.heading, s.last, section) }
