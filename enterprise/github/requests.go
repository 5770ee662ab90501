package github

// The bodies of our requests, in GitHub's spelling.

type newIssue struct {
	Title  string   `json:"title"`
	Body   string   `json:"body"`
	Labels []string `json:"labels"`
}

type newPull struct {
	Head  string `json:"head"`
	Base  string `json:"base"`
	Title string `json:"title"`
	Body  string `json:"body"`
}

// newBody writes a comment, or replaces the text of a comment or a pull request.
type newBody struct {
	Body string `json:"body"`
}

type newThread struct {
	Body   string `json:"body"`
	Commit string `json:"commit_id"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Side   string `json:"side"`
}

type graphQLRequest struct {
	Query     string    `json:"query"`
	Variables variables `json:"variables"`
}

// variables are those of all our queries; each sets the ones that it declares.
type variables struct {
	Owner  string `json:"owner,omitempty"`
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	After  string `json:"after,omitempty"`
	ID     string `json:"id,omitempty"`
}
