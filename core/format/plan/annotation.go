package plan

import (
	"strconv"
	"strings"
	"unicode"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

// Groups that say something about a task but do not schedule it.
var markers = []string{"test-risk", "no-tdd", "opt-in"}

const noDependency = "no-dependency"

const maxGroups = 20

// dependencyAt is where the first "[depends…", "[parallel: …" or "[prereq]"
// starts, also in round brackets, or -1.
func dependencyAt(text string) int {
	for at := range len(text) {
		if text[at] != '[' && text[at] != '(' {
			continue
		}
		group := strings.TrimLeft(text[at+1:min(at+60, len(text))], " \t")
		if group == "" || group[0]|0x20 != 'd' && group[0]|0x20 != 'p' {
			continue
		}
		if end := strings.IndexAny(group, "])"); end >= 0 {
			group = group[:end]
		}
		scheduling := hasPrefixFold(group, "depend") || hasPrefixFold(group, "parallel")
		namesTasks := scheduling && len(MentionedIDs(strings.ToUpper(group))) > 0
		isKnownGroup := hasPrefixFold(group, "depends") || strings.EqualFold(strings.TrimSpace(group), "prereq")
		if namesTasks || text[at] == '[' && isKnownGroup {
			return at
		}
	}
	return -1
}

func hasDependency(text string) bool { return dependencyAt(text) >= 0 }

// MentionedIDs lists the words of a text that are task ids.
func MentionedIDs(text string) []string {
	var ids []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if IsID(word) {
			ids = append(ids, word)
		}
	}
	return ids
}

// readAnnotation fills the task in; place locates a byte of the annotation.
func (t *Task) readAnnotation(place func(at int) diag.Place) diag.List {
	var findings diag.List
	if strings.Count(t.Annotation, "[") > maxGroups {
		return diag.List{diag.Fail("LIMIT_EXCEEDED", "this heading has more than the limit of 20 bracket groups").
			At(place(0)).Remedy("list the ids in one group")}
	}
	scheduled := false
	for at := 0; ; {
		open := strings.IndexByte(t.Annotation[at:], '[')
		size := strings.IndexByte(t.Annotation[at+max(open, 0):], ']')
		if open < 0 || size < 0 {
			break
		}
		open += at
		group := t.Annotation[open+1 : open+size]
		at = open + size + 1
		key, list, hasList := strings.Cut(group, ":")
		key = strings.ToLower(markdown.Squeeze(key))
		switch {
		case key == "prereq" && !hasList:
			t.Prereq, scheduled = true, true
		case key == "manual" && !hasList:
			t.Manual = true
		case hasList && (key == "depends" || key == "parallel"):
			where := place(open)
			references := readReferences(list, at-1-len(list), place)
			findings.Add(t.addReferences(key, references, where))
			scheduled = true
		default:
			finding := otherGroup(key, group, place(open))
			findings.Add(finding)
			scheduled = scheduled || finding != nil && !finding.Warning
		}
	}
	if !scheduled {
		findings.Add(diag.Warn(noDependency, "%s says nothing of its dependencies, so it runs first", t.ID).At(place(0)).
			Remedy("add [prereq] or [depends: T1]"))
	}
	return findings
}

func readReferences(list string, start int, place func(at int) diag.Place) []Reference {
	var references []Reference
	for item := range strings.SplitSeq(list, ",") {
		if id := strings.TrimSpace(item); id != "" {
			where := place(start + strings.Index(item, id))
			if IsID(strings.ToUpper(id)) {
				id = strings.ToUpper(id)
			}
			references = append(references, Reference{id, where})
		}
		start += len(item) + 1
		if len(references) > MaxTasks {
			break
		}
	}
	return references
}

func (t *Task) addReferences(key string, references []Reference, group diag.Place) *diag.Finding {
	switch {
	case len(references) == 0:
		return diag.Fail("UNKNOWN_TASK_REF", "[%s:] names no task", key).At(group).
			Remedy("list the ids, as in [%s: T1], or write [prereq]", key)
	case len(references)+len(t.Depends) > MaxTasks:
		return diag.Fail("LIMIT_EXCEEDED", "this heading names more than the limit of 5,000 tasks").
			At(group).Remedy("name each task once")
	case key == "depends":
		t.Depends = append(t.Depends, references...)
		return nil
	}
	earlier := t.Parallel
	t.Parallel = references
	if earlier == nil {
		return nil
	}
	return diag.Warn("repeated-parallel", "only the last [parallel:] group of %s counts", t.ID).At(group).
		Remedy("list the tasks in one group: [parallel: T2, T3]")
}

// otherGroup refuses a mistyped dependency, which would let the task run first.
func otherGroup(key, group string, place diag.Place) *diag.Finding {
	// A marker's remark may mention a task, but must not hold a second group.
	compact := strings.ToLower(strings.Join(strings.Fields(group), ""))
	parallel := strings.HasPrefix(key, "paral") || strings.Contains(compact, "parallel:")
	for _, marker := range markers {
		if strings.HasPrefix(compact, marker) && !parallel && !strings.Contains(compact, "depends:") {
			return nil
		}
	}
	ids := MentionedIDs(strings.NewReplacer("TASKS ", "T", "TASK ", "T").Replace(strings.ToUpper(group)))
	if len(ids) == 0 && !parallel && !strings.HasPrefix(key, "depend") && key != "deps" {
		return diag.Warn("unknown-annotation", "[%s] has no effect", diag.Shorten(group, 80)).At(place).
			Remedy("known groups are [prereq], [depends: …], [parallel: …], [test-risk] and [manual]; " +
				"if it is part of the name, put a word after it")
	}
	key = "depends"
	if parallel {
		key = "parallel"
	}
	if len(ids) == 0 {
		ids = []string{"T1"}
	}
	return diag.Fail("BAD_ANNOTATION", "[%s] looks like a dependency but is not one", diag.Shorten(group, 80)).At(place).
		Remedy("write [%s: %s]", key, diag.Some(ids))
}

// Unknown refuses a reference that is not one of the plan's ids, giving the
// ids to write where they can be told.
func (r Reference) Unknown(known func(id string) bool) *diag.Finding {
	refusal := diag.Fail("UNKNOWN_TASK_REF", "%s is not a task of this plan", diag.Quoted(r.ID)).At(r.Place)
	numbers := strings.FieldsFunc(r.ID, func(r rune) bool { return r < '0' || r > '9' })
	if len(numbers) == 2 && (strings.ContainsAny(r.ID, "-–—…") || strings.Contains(r.ID, "..") || strings.Contains(r.ID, " to ")) {
		from, _ := strconv.Atoi(numbers[0])
		to, _ := strconv.Atoi(numbers[1])
		refusal.Message = diag.Quoted(r.ID) + " is a range, and dependencies are listed one by one"
		for numbers = nil; from <= to && len(numbers) < 100; from++ {
			numbers = append(numbers, strconv.Itoa(from))
		}
	}
	var ids []string
	for _, number := range numbers {
		if known(idOf(number)) {
			ids = append(ids, idOf(number))
		}
	}
	if len(ids) == 0 {
		return refusal.Remedy("list ids of tasks, separated by commas, as in [depends: T1, T2]; with none, write [prereq]")
	}
	return refusal.Remedy("write %s", strings.Join(ids, ", "))
}
