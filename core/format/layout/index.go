package layout

import (
	"path"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

const (
	hashField    = "source-sha256"
	meaningField = "source-meaning"
)

// Index is what execution-plan/index.md says, whoever wrote it.
type Index struct {
	Path          string
	Feature       string
	Spec          string
	SpecPlace     diag.Place
	SourceName    string
	store.Version // of the plan
	Total         int
	Rows          []Row

	phased bool // its first phase has a file of its own
}

// Row is one task of the index's table.
type Row struct {
	*plan.Task
	Phase int
	File  string // from the plan's folder
}

// DecodeIndex takes what it can from an index's bytes, and refuses nothing.
func DecodeIndex(path, raw string) *Index {
	index := &Index{Path: path}
	text := store.Normalise(raw)
	index.readHeader(text)
	number, summarised := 0, false
	for line := range strings.Lines(text) {
		number++
		line = diag.Name(line)
		place := diag.Place{File: index.Path, Line: number, Column: 1, Source: line}
		switch {
		case number == 1:
			index.Feature = strings.TrimSuffix(strings.TrimPrefix(line, "# "), " — Execution Index")
		case strings.HasPrefix(line, "- **Phase 1:**") && !summarised:
			summarised = true
			_, link, _ := strings.Cut(text, "- **Phase 1:**")
			index.phased = !strings.HasPrefix(strings.TrimSpace(link), "[index.md]")
		case strings.HasPrefix(line, "| T") && len(index.Rows) < plan.MaxTasks:
			if row, ok := readRow(unpadded(line), place); ok {
				index.Rows = append(index.Rows, row)
			}
		}
	}
	return index
}

func (i *Index) readHeader(text string) {
	header, _, _ := strings.Cut(text, "\n## ")
	doc, err := markdown.Parse(i.Path, header)
	if err != nil {
		return
	}
	field := func(name string) string {
		_, _, value := doc.Label(name)
		return diag.Name(value)
	}
	if line, _, _ := doc.Label("Spec"); line >= 0 {
		i.Spec, i.SpecPlace = markdown.Target(field("Spec")), doc.At(line, 0)
	}
	if source := field("Source Plan"); source != "" {
		i.SourceName = path.Base(markdown.Unformatted(source))
	}
	i.Total, _ = strconv.Atoi(field("Total Tasks"))
	i.Version = store.Version{Hash: field(hashField), Meaning: field(meaningField)}
}

// unpadded undoes a formatter's alignment of the cells, and keeps the spacing inside them.
func unpadded(row string) string {
	cells := strings.Split(row, " | ")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.Join(cells, " | "), "|")) + " |"
}

// readRow finds the cells by their content, since pocketto-pi leaves pipes in names unescaped.
func readRow(line string, place diag.Place) (Row, bool) {
	id, rest, _ := strings.Cut(line[len("| "):], " | ")
	name, rest, _ := strings.Cut(rest, " | Phase ")
	number, rest, _ := strings.Cut(rest, " | [")
	_, rest, _ = strings.Cut(rest, "](tasks/")
	file, annotation, linked := strings.Cut(rest, ") |")
	phase, _ := strconv.Atoi(number)
	isPhase := 1 <= phase && phase <= plan.MaxTasks
	linksTaskFile := linked && !strings.ContainsAny(file, `/\`)
	if !plan.IsID(id) || !isPhase || !linksTaskFile {
		return Row{}, false
	}
	annotation = strings.TrimSpace(strings.TrimSuffix(annotation, "|"))
	return Row{plan.FromRow(id, markdown.Uncell(name), markdown.Uncell(annotation), place), phase, TasksDir + "/" + file}, true
}

// Describes reports whether the index was generated from this text of the plan.
func (i *Index) Describes(source *store.Source) bool {
	return i != nil && i.SourceName == path.Base(source.Path) && source.Is(i.Version)
}

// FileOf is the file of a phase, by its number.
func (i *Index) FileOf(phase int) string {
	if phase == 1 && !i.phased {
		return IndexFile
	}
	return PhaseFile(phase)
}

// Tasks lists the rows' tasks; a nil index has none.
func (i *Index) Tasks() []*plan.Task {
	var tasks []*plan.Task
	if i != nil {
		for _, row := range i.Rows {
			tasks = append(tasks, row.Task)
		}
	}
	return tasks
}
