package github

import "strconv"

// Thread is a review thread, described by the comment that opened it.
type Thread struct {
	Author
	ID, Body string
	Resolved bool
}

const threadsQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved comments(first: 1) { nodes { body viewerDidAuthor authorAssociation } } }
  } } }
}`

const resolveMutation = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }`

// Threads lists a pull request's threads, oldest first.
func (c *Client) Threads(pull *Pull) ([]*Thread, error) {
	var threads []*Thread
	given := variables{Owner: c.Owner, Name: c.Name, Number: pull.Number}
	for {
		data, err := c.graphQL(threadsQuery, given)
		if err != nil {
			return nil, err
		}
		page := data.Child("repository").Child("pullRequest").Child("reviewThreads")
		if !page.IsList("nodes") {
			return nil, malformed()
		}
		for _, node := range page.Children("nodes") {
			for _, opening := range node.Child("comments").Children("nodes") {
				by := author(opening.Bool("viewerDidAuthor"), opening.Text("authorAssociation"))
				threads = append(threads, &Thread{by, node.Text("id"), opening.Text("body"), node.Bool("isResolved")})
			}
		}
		if !page.Child("pageInfo").Bool("hasNextPage") {
			return threads, nil
		}
		given.After = page.Child("pageInfo").Text("endCursor")
	}
}

// OpenThread comments on a line. GitHub rejects one that is outside the diff.
func (c *Client) OpenThread(pull *Pull, file string, line int, body string) error {
	_, err := c.one("POST", "pulls/"+strconv.Itoa(pull.Number)+"/comments",
		newThread{Body: body, Commit: pull.HeadSHA, Path: file, Line: line, Side: "RIGHT"})
	return err
}

// Resolve marks a thread as settled, if it is still there.
func (c *Client) Resolve(thread *Thread) error {
	if _, err := c.graphQL(resolveMutation, variables{ID: thread.ID}); !IsGone(err) {
		return err
	}
	return nil
}
