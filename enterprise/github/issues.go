package github

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/enterprise/setback"
)

// Label marks a plan's issue.
const Label = "pocket-plan"

// Issue is an issue of the repository.
type Issue struct {
	Author
	Number                      int
	URL, Title, Body, CreatedAt string
	Open                        bool
}

// IssueURL is the page of one of the repository's issues.
func (c *Client) IssueURL(number int) string { return c.URL + "/issues/" + strconv.Itoa(number) }

// issue is nil for a pull request, which GitHub lists among issues, and for an
// issue that was moved to another repository.
func (c *Client) issue(item *jsondoc.Object) *Issue {
	number := item.Int("number")
	if !strings.EqualFold(item.Text("html_url"), c.IssueURL(number)) {
		return nil
	}
	return &Issue{
		Author: c.authorOf(item), Number: number, URL: item.Text("html_url"),
		Title: item.Text("title"), Body: item.Text("body"),
		CreatedAt: item.Text("created_at"), Open: item.Text("state") == "open",
	}
}

// Issue is nil when the repository has none of that number.
func (c *Client) Issue(number int) (*Issue, error) {
	item, err := c.one("GET", "issues/"+strconv.Itoa(number), nil)
	if err != nil && !IsGone(err) {
		return nil, err
	}
	return c.issue(item), nil
}

// PlanIssues lists the plans' issues that match, open or closed. It does not
// use GitHub's search, whose index lags.
func (c *Client) PlanIssues(matches func(*Issue) bool) ([]*Issue, error) {
	filters := []string{"labels=" + Label}
	if !c.mayPush {
		// GitHub drops the labels of an issue whose author cannot push.
		filters = append(filters, "creator="+url.QueryEscape(c.Viewer))
	}
	var found []*Issue
	for _, filter := range filters {
		err := c.each("issues", filter+"&state=all&", func(item *jsondoc.Object) {
			issue := c.issue(item)
			same := func(seen *Issue) bool { return seen.Number == issue.Number }
			if issue != nil && matches(issue) && !slices.ContainsFunc(found, same) {
				found = append(found, issue)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// NeedLabel waits for the user to create the label.
func (c *Client) NeedLabel() error {
	_, err := c.one("GET", "labels/"+Label, nil)
	if IsGone(err) {
		return setback.Waiting(diag.Fail("LABEL_REQUIRED", "%s has no label %s", c.Repository(), Label).
			Remedy("gh label create %s --repo %s", Label, c.Origin))
	}
	return err
}

// CreateIssue opens a plan's issue.
func (c *Client) CreateIssue(title, body string) (*Issue, error) {
	// GitHub would create a missing label on the way.
	if err := c.NeedLabel(); err != nil {
		return nil, err
	}
	item, err := c.one("POST", "issues", newIssue{title, body, []string{Label}})
	if IsGone(err) {
		return nil, setback.Waiting(diag.Fail("ISSUES_DISABLED", "%s takes no issues", c.Repository()).
			Remedy("turn them on in its settings"))
	}
	if err == nil && c.issue(item) == nil {
		err = malformed()
	}
	return c.issue(item), err
}
