package github

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/jsondoc"
)

type comment struct {
	Author
	id   int
	body string
}

// FirstLine is where a body has its marker.
func FirstLine(body string) string {
	line, _, _ := strings.Cut(body, "\n")
	return strings.TrimSpace(line)
}

// Upsert leaves an issue or pull request with one comment that starts with
// body's marker, and returns its id. It never touches a stranger's comment, and
// deletes only copies that are the user's own.
func (c *Client) Upsert(number int, body string) (int, error) {
	path := "issues/" + strconv.Itoa(number) + "/comments"
	var marked []comment
	err := c.each(path, "", func(item *jsondoc.Object) {
		if by := c.authorOf(item); by.Trusted && FirstLine(item.Text("body")) == FirstLine(body) {
			marked = append(marked, comment{by, item.Int("id"), item.Text("body")})
		}
	})
	if err != nil {
		return 0, err
	}
	if marked == nil {
		created, err := c.one("POST", path, jsondoc.New("body", body))
		return created.Int("id"), err
	}
	kept := marked[max(slices.IndexFunc(marked, func(m comment) bool { return m.Mine }), 0)]
	for _, m := range marked {
		path := "issues/comments/" + strconv.Itoa(m.id)
		switch {
		case m.id == kept.id && strings.TrimSpace(m.body) != strings.TrimSpace(body):
			_, err = c.one("PATCH", path, jsondoc.New("body", body))
		case m.id != kept.id && m.Mine:
			if _, err = c.call("DELETE", c.path(path), nil); IsGone(err) {
				err = nil
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return kept.id, nil
}
