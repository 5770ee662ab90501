package github

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/enterprise/body"
)

type comment struct {
	Author
	id   int
	body string
}

func (m comment) path() string { return "issues/comments/" + strconv.Itoa(m.id) }

// FirstLine is where a body has its marker.
func FirstLine(body string) string {
	line, _, _ := strings.Cut(body, "\n")
	return strings.TrimSpace(line)
}

// Upsert leaves an issue or pull request with one comment that starts with
// text's marker, and returns its id. Sequels are the comments that continue it,
// and take the place of all that it had. It never touches a stranger's comment,
// and deletes only the user's own.
func (c *Client) Upsert(number int, text string, sequels ...string) (int, error) {
	path := "issues/" + strconv.Itoa(number) + "/comments"
	marked := map[string][]comment{}
	err := c.each(path, "", func(item *jsondoc.Object) {
		if by := c.authorOf(item); by.Trusted {
			marker := FirstLine(item.Text("body"))
			marked[marker] = append(marked[marker], comment{by, item.Int("id"), item.Text("body")})
		}
	})
	if err != nil {
		return 0, err
	}
	id, err := c.keepOne(path, text, marked[FirstLine(text)])
	for page := 0; err == nil; page++ {
		copies := marked[body.SequelMarker(FirstLine(text), page)]
		switch {
		case page < len(sequels):
			_, err = c.keepOne(path, sequels[page], copies)
		case copies == nil:
			return id, nil
		default:
			err = c.deleteMine(copies)
		}
	}
	return 0, err
}

// keepOne makes one of the copies, or a new comment, hold the text.
func (c *Client) keepOne(path, text string, copies []comment) (int, error) {
	if copies == nil {
		created, err := c.one("POST", path, newBody{text})
		return created.Int("id"), err
	}
	at := max(slices.IndexFunc(copies, func(m comment) bool { return m.Mine }), 0)
	kept := copies[at]
	if strings.TrimSpace(kept.body) != strings.TrimSpace(text) {
		if _, err := c.one("PATCH", kept.path(), newBody{text}); err != nil {
			return 0, err
		}
	}
	return kept.id, c.deleteMine(slices.Delete(copies, at, at+1))
}

func (c *Client) deleteMine(comments []comment) error {
	for _, m := range comments {
		if !m.Mine {
			continue
		}
		if _, err := c.call("DELETE", c.path(m.path()), nil); err != nil && !IsGone(err) {
			return err
		}
	}
	return nil
}
