package plan

import (
	"slices"
	"strings"

	"pocketto/core/base/markdown"
)

// ownLines counts the packet's lines that come before a stray section, such as "## Rollout". The last
// packet runs to the end of the tasks, and so takes in whatever the author wrote after it. Between
// two tasks, only a rule sets such a section apart.
func (t *Task) ownLines() int {
	lines, isLast := t.lines(), t.isLast()
	seen, afterFields := map[string]bool{}, 0
	for i, line := range lines {
		if field := fieldOf(line); field != "" {
			seen[field], afterFields = true, i+1
		}
	}
	afterRule, isComplete := false, seen[Fields[len(Fields)-1]]
	for i := afterFields; i < len(lines); i++ {
		line := lines[i]
		afterRule = afterRule || !line.Literal() && strings.TrimSpace(line.Text) == "---"
		if line.Kind != markdown.Heading {
			continue
		}
		level, _ := markdown.SplitHeading(line.Text)
		endsPacket := level <= 2 || level == 3 && isComplete
		if endsPacket && (afterRule || isLast && !t.earlierTaskHas(line)) {
			return i
		}
	}
	return len(lines)
}

func opensTask(line markdown.Line) bool {
	_, like := taskLike(line)
	return like && line.Kind == markdown.Heading
}

func (t *Task) isLast() bool {
	for _, line := range t.doc.Lines[t.end:] {
		if line.Kind == markdown.Heading {
			return !opensTask(line)
		}
	}
	return true
}

// earlierTaskHas reports a heading that is part of how this plan writes its packets.
func (t *Task) earlierTaskHas(heading markdown.Line) bool {
	above := t.doc.Lines[:t.first]
	inTasks := above[max(slices.IndexFunc(above, opensTask), 0):]
	return slices.ContainsFunc(inTasks, func(line markdown.Line) bool {
		return line.Kind == markdown.Heading && strings.EqualFold(markdown.Squeeze(line.Text), markdown.Squeeze(heading.Text))
	})
}
