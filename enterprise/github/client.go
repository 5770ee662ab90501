package github

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/enterprise/setback"
)

const (
	callTimeout = 30 * time.Second
	// outputLimit holds a page of 100 bodies of the greatest length, escaped.
	outputLimit = 64 << 20
)

// quiet keeps the user's settings for a terminal out of gh's output.
var quiet = []string{
	"GH_DEBUG", "DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE",
	"NO_COLOR=1", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1",
}

// Client is one user's access to one repository.
type Client struct {
	Origin        // as GitHub spells it now
	URL    string // of its page
	Trunk  string // its default branch
	Viewer string // the login that gh uses

	mayPush bool
	repo    *git.Repo
}

const repositoryQuery = `query($owner: String!, $name: String!) {
  viewer { login }
  repository(owner: $owner, name: $name) { nameWithOwner url viewerPermission defaultBranchRef { name } }
}`

// Connect finds the repository of origin, and who gh is logged in as.
func Connect(repo *git.Repo) (*Client, error) {
	origin, err := FindOrigin(repo)
	if err != nil {
		return nil, err
	}
	c := &Client{Origin: origin, repo: repo}
	data, err := c.graphQL(repositoryQuery, variables{Owner: c.Owner, Name: c.Name})
	if IsGone(err) {
		const message = "%s does not exist, or gh's login cannot see it"
		return nil, setback.Waiting(diag.Fail("REPOSITORY_NOT_FOUND", message, origin).
			Remedy("check `git remote -v` and `gh auth status`"))
	}
	if err != nil {
		return nil, err
	}
	found := data.Child("repository")
	c.Owner, c.Name, _ = strings.Cut(found.Text("nameWithOwner"), "/")
	c.URL = found.Text("url")
	c.Trunk = found.Child("defaultBranchRef").Text("name")
	c.Viewer = data.Child("viewer").Text("login")
	c.mayPush = slices.Contains([]string{"ADMIN", "MAINTAIN", "WRITE"}, found.Text("viewerPermission"))
	if c.Name == "" || c.Viewer == "" {
		return nil, malformed()
	}
	return c, nil
}

// Repository is "owner/name".
func (c *Client) Repository() string { return c.Owner + "/" + c.Name }

// reply is an HTTP response, as `gh api --include` prints it.
type reply struct {
	status  int
	headers map[string]string // by lower-case name
	value   any
}

func (r reply) object() *jsondoc.Object {
	object, _ := r.value.(*jsondoc.Object)
	return object
}

func parseReply(output string) reply {
	r := reply{headers: map[string]string{}}
	first, rest, _ := strings.Cut(output, "\n")
	if words := strings.Fields(first); len(words) > 1 && strings.HasPrefix(first, "HTTP/") {
		r.status, _ = strconv.Atoi(words[1])
	}
	for rest != "" {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		name, value, isHeader := strings.Cut(line, ":")
		if !isHeader {
			break
		}
		r.headers[strings.ToLower(name)] = strings.TrimSpace(value)
	}
	r.value, _ = jsondoc.Parse(rest)
	return r
}

// call makes one request. Bodies go by stdin, as JSON, so that no size or spelling changes them.
func (c *Client) call(method, path string, body any) (reply, error) {
	program := world.Program{
		Argv: []string{"gh", "api", "--hostname", c.Host, "--include", "--method", method, path},
		Dir:  c.repo.Top, Env: quiet, Timeout: callTimeout, Limit: outputLimit,
	}
	if body != nil {
		program.Argv, program.Input = append(program.Argv, "--input", "-"), jsondoc.Compact(body)
	}
	outcome, err := c.repo.W.Run(program)
	if world.Is(err, world.NotFound) {
		return reply{}, setback.Waiting(diag.Fail("GH_NOT_INSTALLED", "the gh program was not found").
			Remedy("install the GitHub CLI, or add it to PATH"))
	}
	if err != nil {
		return reply{}, err
	}
	r := parseReply(outcome.Stdout)
	return r, c.failure(outcome, r)
}

func (c *Client) path(rest string) string { return "repos/" + c.Repository() + "/" + rest }

// one makes a request below the repository whose answer is an object.
func (c *Client) one(method, path string, body any) (*jsondoc.Object, error) {
	r, err := c.call(method, c.path(path), body)
	if err == nil && r.object().Int("id") == 0 {
		return nil, malformed()
	}
	return r.object(), err
}

var nextPage = regexp.MustCompile(`\?([^<>]*)>;\s*rel="next"`)

// each visits every item of a list. Of the next page's link it takes only the
// query, so that each call names our repository.
func (c *Client) each(path, query string, visit func(*jsondoc.Object)) error {
	for query += "per_page=100"; ; {
		r, err := c.call("GET", c.path(path)+"?"+query, nil)
		if err != nil {
			return err
		}
		items, isList := r.value.([]any)
		if !isList {
			return malformed()
		}
		for _, item := range items {
			object, _ := item.(*jsondoc.Object)
			visit(object)
		}
		next := nextPage.FindStringSubmatch(r.headers["link"])
		if next == nil {
			return nil
		}
		query = next[1]
	}
}

func (c *Client) graphQL(query string, given variables) (*jsondoc.Object, error) {
	r, err := c.call("POST", "graphql", graphQLRequest{query, given})
	if err == nil && r.object().Child("data") == nil {
		return nil, malformed()
	}
	return r.object().Child("data"), err
}

// Author is how far to believe a marker: anyone can write one on a public repository.
type Author struct {
	Mine    bool
	Trusted bool // we, or someone of the project
}

func author(mine bool, association string) Author {
	return Author{mine, mine || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, association)}
}

func (c *Client) authorOf(item *jsondoc.Object) Author {
	// GraphQL may name an app without the suffix that REST gives it.
	login := item.Child("user").Text("login")
	mine := strings.EqualFold(login, c.Viewer) || strings.EqualFold(login, c.Viewer+"[bot]")
	return author(mine, item.Text("author_association"))
}
