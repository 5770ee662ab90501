// Package scaffold writes a project's issue and pull request templates.
package scaffold

import (
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

const issueTemplate = `---
name: Pocket plan
about: A feature to specify and plan
labels: pocket-plan
---

## Context

<!-- Who has the problem, and what does it cost them? -->

## Technical Approach

<!-- What will change, and why this way? -->

## Acceptance Criteria

- [ ] <!-- Something that a test can show -->

## Out of Scope

- <!-- What this leaves alone -->
`

const pullTemplate = `## What

<!-- The change, as its user sees it. -->

## Why

<!-- The reason, and what you decided against. -->

## How to Test

<!-- Commands, and what they should print. -->

<!-- End with "refs #N", or "closes #N" for the last phase. Split a change of over 20 files. -->
`

// templates have the folders in which GitHub would find one of the same name.
var templates = []struct {
	file, content string
	folders       []string
}{
	{".github/ISSUE_TEMPLATE/pocket-plan.md", issueTemplate, []string{".github/ISSUE_TEMPLATE"}},
	{".github/pull_request_template.md", pullTemplate, []string{".github", ".", "docs"}},
}

// Templates is the result of `scaffold github`.
type Templates struct {
	diag.Outcome
	Dir     string   `json:"dir"`
	DryRun  bool     `json:"dryRun"`
	Wrote   []string `json:"wrote"`
	Skipped []string `json:"skipped"`

	kept map[string]string // the project's own file, by the template that it stands for
}

// Print gives a line to each template.
func (t *Templates) Print(text *diag.Text) {
	for _, template := range templates {
		switch own := t.kept[template.file]; {
		case own != "":
			text.Line("Kept %s", own)
		case t.DryRun:
			text.Line("Would write %s", template.file)
		default:
			text.Line("Wrote %s", template.file)
		}
	}
}

// GitHub writes the templates that a project lacks.
func GitHub(w *world.World, typed string, dryRun bool) (*Templates, error) {
	dir := w.Abs(typed)
	if info, _ := w.Stat(dir); !info.IsDir() {
		return nil, diag.Fail("NOT_FOUND", "there is no folder %s", diag.Quoted(typed)).Remedy("give the project's folder")
	}
	for _, folder := range []string{".github", ".github/ISSUE_TEMPLATE"} {
		if inside, err := store.ReallyWithin(w, dir, world.Join(dir, folder)); err == nil && !inside {
			return nil, diag.Fail("WRITE_FAILED", "this folder leads outside the project").In(world.Join(dir, folder)).
				Remedy("replace the link with a real folder")
		}
	}
	result := &Templates{Dir: dir, DryRun: dryRun, kept: map[string]string{}}
	for _, template := range templates {
		own, err := existing(w, dir, template.folders, stem(template.file))
		if err != nil {
			return nil, err
		}
		if own != "" {
			result.Skipped = append(result.Skipped, template.file)
			result.kept[template.file] = own
			continue
		}
		if !dryRun {
			if err := write(w, world.Join(dir, template.file), template.content); err != nil {
				return nil, err
			}
		}
		result.Wrote = append(result.Wrote, template.file)
	}
	return result, nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// existing goes by the folder's listing, which also shows a link that leads nowhere.
func existing(w *world.World, dir string, folders []string, name string) (string, error) {
	for _, folder := range folders {
		entries, err := w.List(world.Join(dir, folder))
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if strings.EqualFold(stem(entry.Name), name) {
				return path.Join(folder, entry.Name), nil
			}
		}
	}
	return "", nil
}

func write(w *world.World, file, content string) error {
	if err := w.MakeDir(world.Parent(file), world.SharedDir); err != nil {
		return err
	}
	return w.Replace(file, file+".tmp-"+store.NewID(), content, world.SharedFile, true)
}
