package github

import (
	"net/url"
	"strconv"
	"strings"

	"pocketto/core/base/jsondoc"
)

// Pull is a pull request into the repository.
type Pull struct {
	Number              int
	URL, Body           string
	Head, HeadSHA, Base string
	Open, Merged        bool
	Fork                bool // its head is in another repository
}

func (c *Client) pull(item *jsondoc.Object) *Pull {
	head := item.Child("head")
	return &Pull{
		Number: item.Int("number"), URL: item.Text("html_url"), Body: item.Text("body"),
		Head: head.Text("ref"), HeadSHA: head.Text("sha"), Base: item.Child("base").Text("ref"),
		Open: item.Text("state") == "open", Merged: item.Text("merged_at") != "",
		Fork: !strings.EqualFold(head.Child("repo").Text("full_name"), c.Repository()),
	}
}

// Pull is nil when the repository has none of that number.
func (c *Client) Pull(number int) (*Pull, error) {
	item, err := c.one("GET", "pulls/"+strconv.Itoa(number), nil)
	if IsGone(err) {
		return nil, nil
	}
	return c.pull(item), err
}

// Pulls lists those of one of the repository's own branches, in any state, newest first.
func (c *Client) Pulls(branch string) ([]*Pull, error) {
	var found []*Pull
	err := c.each("pulls", "head="+url.QueryEscape(c.Owner+":"+branch)+"&state=all&", func(item *jsondoc.Object) {
		if pull := c.pull(item); pull.Head == branch && !pull.Fork {
			found = append(found, pull)
		}
	})
	return found, err
}

// CreatePull opens a pull request.
func (c *Client) CreatePull(head, base, title, body string) (*Pull, error) {
	item, err := c.one("POST", "pulls", newPull{head, base, title, body})
	return c.pull(item), err
}

// Describe replaces a pull request's body, which is all that we ever change of one.
func (c *Client) Describe(pull *Pull, body string) error {
	_, err := c.one("PATCH", "pulls/"+strconv.Itoa(pull.Number), newBody{body})
	return err
}

// Contains reports that a commit is a pull request's head, or comes before it.
func (c *Client) Contains(pull *Pull, commit string) (bool, error) {
	r, err := c.call("GET", c.path("compare/"+commit+"..."+pull.HeadSHA+"?per_page=1"), nil)
	if IsGone(err) {
		return false, nil
	}
	status := r.object().Text("status")
	return status == "ahead" || status == "identical", err
}
