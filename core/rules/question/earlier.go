package question

// Later work often rewrites an earlier task's lines, and that is no question. Its work is undone
// when the lines that it replaced are back, or when most of its own are gone with no successor.

import (
	"strings"
	"unicode"

	"pocketto/core/format/review"
)

// Earlier is what a finished task did to a file that this one changes too.
type Earlier struct {
	Task string
	File
}

func ofEarlier(work Work) (questions []review.Question) {
	if len(work.Earlier) == 0 {
		return nil
	}
	files, written := map[string]File{}, map[string]bool{}
	for _, file := range work.Files {
		files[file.Path] = file
		for _, line := range linesOnlyIn(file.After.Text, file.Before.Text) {
			for _, word := range wordsOf(line) {
				written[word] = true
			}
		}
	}
	for _, earlier := range work.Earlier {
		if file := files[earlier.Path]; file.isRead() && earlier.isRead() {
			headline := file.Path + ": this takes back what " + earlier.Task + " did. Does the task call for that?"
			questions = append(questions, askAbout(WorkUndone, headline, undone(earlier.File, file, written))...)
		}
	}
	return questions
}

// undone is the lines that show it, or nil. Written holds the words of every line that the task added.
func undone(earlier, file File, written map[string]bool) (lines []string) {
	removed := setOf(linesOnlyIn(file.Before.Text, file.After.Text))
	added := setOf(linesOnlyIn(file.After.Text, file.Before.Text))
	own, lost := linesOnlyIn(earlier.After.Text, earlier.Before.Text), 0
	for _, line := range own {
		if removed[line] {
			lines = append(lines, "- "+line)
		}
		if removed[line] && !hasSuccessor(line, written) {
			lost++
		}
	}
	isMostlyLost, isRestored := 2*lost > len(own), false
	removesOwn := lines != nil || len(own) == 0
	for _, line := range linesOnlyIn(earlier.Before.Text, earlier.After.Text) {
		if added[line] && removesOwn {
			lines, isRestored = append(lines, "+ "+line), true
		}
	}
	if !isMostlyLost && !isRestored {
		return nil
	}
	return lines
}

func hasSuccessor(line string, written map[string]bool) bool {
	words, kept := wordsOf(line), 0
	for _, word := range words {
		if written[word] {
			kept++
		}
	}
	return 3*kept >= 2*len(words)
}

// linesOnlyIn passes over space, and lines that are only marks.
func linesOnlyIn(text, other string) (lines []string) {
	known := map[string]bool{}
	for line := range strings.Lines(other) {
		known[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if !known[line] && strings.ContainsFunc(line, unicode.IsLetter) {
			lines = append(lines, line)
		}
	}
	return lines
}

func wordsOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}
