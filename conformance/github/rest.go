package github

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	label     = "pocket-plan"
	bodyLimit = 65536
	createdAt = "2026-03-02T09:00:00Z"
)

// call is a request, with the issue or comment that its path names.
type call struct {
	*http.Request
	fields object
	number int
}

func (c call) text(key string) string {
	text, _ := c.fields[key].(string)
	return text
}

// routes has nothing that merges, closes or retargets, so the adapter cannot pass a test by doing so.
func (f *Fake) routes(fields object, answer **Answer) http.Handler {
	mux := http.NewServeMux()
	for route, handle := range map[string]func(call) *Answer{
		"GET /labels/" + label: f.getLabel, "GET /issues": f.listIssues, "POST /issues": f.createIssue, "GET /issues/{issue}": f.getIssue,
		"GET /issues/{issue}/comments": f.listComments, "POST /issues/{issue}/comments": f.createComment,
		"PATCH /issues/comments/{comment}": f.editComment, "DELETE /issues/comments/{comment}": f.deleteComment,
		"GET /pulls": f.listPulls, "POST /pulls": f.createPull, "GET /pulls/{pull}": f.getPull, "PATCH /pulls/{pull}": f.editPull,
		"POST /pulls/{pull}/comments": f.createThread, "GET /compare/{commits}": f.compare,
	} {
		mux.HandleFunc(strings.Replace(route, " ", " api."+Host+"/repos/"+Repository, 1), func(_ http.ResponseWriter, r *http.Request) {
			c := call{Request: r, fields: fields}
			c.number, _ = strconv.Atoi(r.PathValue("issue") + r.PathValue("pull") + r.PathValue("comment"))
			switch issue := f.Issue(c.number); {
			case r.PathValue("issue") != "" && issue == nil, r.PathValue("pull") != "" && (issue == nil || issue.Head == ""):
			case r.PathValue("comment") != "" && (c.number > len(f.Comments) || f.Comments[c.number-1].Deleted):
			case r.PathValue("issue") != "" && issue.Deleted:
				*answer = Refusal(410, "This issue was deleted")
			case utf8.RuneCountInString(c.text("body")) > bodyLimit:
				*answer = invalid("body", "body is too long (maximum is 65536 characters)")
			default:
				*answer = handle(c)
			}
		})
	}
	mux.HandleFunc("POST api."+Host+"/graphql", func(http.ResponseWriter, *http.Request) { *answer = f.graphQL(fields) })
	return mux
}

func invalid(field, message string) *Answer {
	answer := Refusal(422, "Validation Failed")
	answer.Body.(object)["errors"] = []object{{"code": "custom", "field": field, "message": message}}
	return answer
}

func page(c call, items []object) *Answer {
	query := c.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	number, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size = min(size, 100)
	answer := &Answer{Status: 200, Body: append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)}
	var links []string
	link := func(to int, relation string) {
		query.Set("page", strconv.Itoa(to))
		// As on GitHub, links name the repository by its id.
		path := strings.Replace(c.URL.Path, "repos/"+Repository, "repositories/1", 1)
		links = append(links, fmt.Sprintf(`<http://api.%s%s?%s>; rel=%q`, Host, path, query.Encode(), relation))
	}
	if number > 1 {
		link(number-1, "prev")
	}
	if number*size < len(items) {
		link(number+1, "next")
		link((len(items)+size-1)/size, "last")
	}
	if links != nil {
		answer.Headers = map[string]string{"Link": strings.Join(links, ", ")}
	}
	return answer
}

func (a Author) with(fields object) object {
	fields["user"], fields["author_association"] = object{"login": a.Login}, a.Association
	return fields
}

func (i Issue) state() string { return map[bool]string{false: "open", true: "closed"}[i.Closed] }

func (i Issue) inState(c call) bool {
	wanted := cmp.Or(c.URL.Query().Get("state"), "open")
	return !i.Deleted && (wanted == "all" || wanted == i.state())
}

func (f *Fake) issueJSON(number int) object {
	issue, kind := f.Issue(number), "/issues/"
	if issue.Head != "" {
		kind = "/pull/"
	}
	return issue.with(object{
		"id": 1000 + number, "number": number, "html_url": URL + kind + strconv.Itoa(number),
		"title": issue.Title, "body": issue.Body, "state": issue.state(), "created_at": createdAt,
	})
}

func (f *Fake) getLabel(call) *Answer {
	if f.NoLabel {
		return nil
	}
	return &Answer{Status: 200, Body: object{"id": 1, "name": label}}
}

func (f *Fake) listIssues(c call) *Answer {
	var items []object
	query := c.URL.Query()
	for at, issue := range slices.Backward(f.Issues) {
		if issue.inState(c) && (!query.Has("labels") || issue.Labelled && query.Get("labels") == label) && cmp.Or(query.Get("creator"), issue.Login) == issue.Login {
			items = append(items, f.issueJSON(at+1))
		}
	}
	return page(c, items)
}

func (f *Fake) createIssue(c call) *Answer {
	labels, _ := c.fields["labels"].([]any)
	labelled := slices.Contains(labels, any(label)) && !f.ReadOnly
	f.NoLabel = f.NoLabel && !labelled
	return &Answer{Status: 201, Body: f.issueJSON(f.Add(Issue{Author: Me, Title: c.text("title"), Body: c.text("body"), Labelled: labelled}))}
}

func (f *Fake) getIssue(c call) *Answer { return &Answer{Status: 200, Body: f.issueJSON(c.number)} }

func (f *Fake) commentJSON(id int) object {
	return f.Comments[id-1].with(object{"id": id, "body": f.Comments[id-1].Body})
}

func (f *Fake) listComments(c call) *Answer {
	var items []object
	for at, comment := range f.Comments {
		if comment.Issue == c.number && comment.Path == "" && !comment.Deleted {
			items = append(items, f.commentJSON(at+1))
		}
	}
	return page(c, items)
}

func (f *Fake) createComment(c call) *Answer {
	return &Answer{Status: 201, Body: f.commentJSON(f.Say(Comment{Author: Me, Issue: c.number, Body: c.text("body")}))}
}

func (f *Fake) editComment(c call) *Answer {
	f.Comments[c.number-1].Body = c.text("body")
	return &Answer{Status: 200, Body: f.commentJSON(c.number)}
}

func (f *Fake) deleteComment(c call) *Answer {
	f.Comments[c.number-1].Deleted = true
	return &Answer{Status: 204}
}

// tip is a branch's commit, or empty. Pushes leave refs loose.
func (f *Fake) tip(branch string) string {
	content, _ := os.ReadFile(filepath.Join(f.bare, "refs", "heads", branch))
	return strings.TrimSpace(string(content))
}

func (f *Fake) headOf(pull *Issue) string { return cmp.Or(pull.MergedSHA, f.tip(pull.Head)) }

func (f *Fake) pullJSON(number int) object {
	pull, fields, source := f.Issue(number), f.issueJSON(number), Repository
	if pull.Fork {
		// An organisation can own both a repository and its fork.
		source += "-fork"
	}
	fields["head"] = object{"ref": pull.Head, "sha": f.headOf(pull), "repo": object{"full_name": source}}
	fields["base"], fields["merged_at"] = object{"ref": pull.Base}, nil
	if pull.MergedSHA != "" {
		fields["merged_at"] = createdAt
	}
	return fields
}

func (f *Fake) listPulls(c call) *Answer {
	var items []object
	for at, pull := range slices.Backward(f.Issues) {
		if head := "acme:" + pull.Head; pull.Head != "" && pull.inState(c) && cmp.Or(c.URL.Query().Get("head"), head) == head {
			items = append(items, f.pullJSON(at+1))
		}
	}
	return page(c, items)
}

func (f *Fake) createPull(c call) *Answer {
	head, base := c.text("head"), c.text("base")
	switch {
	case f.tip(head) == "":
		return invalid("head", "no such branch")
	case f.tip(base) == "":
		return invalid("base", "no such branch")
	case slices.ContainsFunc(f.Issues, func(i Issue) bool { return i.Head == head && i.Base == base && !i.Closed && !i.Fork }):
		return invalid("head", "A pull request already exists for acme:"+head+".")
	}
	return &Answer{Status: 201, Body: f.pullJSON(f.Add(Issue{Author: Me, Title: c.text("title"), Body: c.text("body"), Head: head, Base: base}))}
}

func (f *Fake) getPull(c call) *Answer { return &Answer{Status: 200, Body: f.pullJSON(c.number)} }

func (f *Fake) editPull(c call) *Answer {
	if len(c.fields) != 1 || c.text("body") == "" {
		return invalid("body", "the fake changes nothing but a body")
	}
	f.Issue(c.number).Body = c.text("body")
	return f.getPull(c)
}

func (f *Fake) git(args ...string) ([]byte, error) {
	command := exec.Command("git", append([]string{"--git-dir", f.bare}, args...)...)
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	return command.Output()
}

func (f *Fake) compare(c call) *Answer {
	counts, err := f.git("rev-list", "--count", "--left-right", c.PathValue("commits"), "--")
	var behind, ahead int
	if _, unread := fmt.Sscan(string(counts), &behind, &ahead); err != nil || unread != nil {
		return nil
	}
	status := [2][2]string{{"identical", "ahead"}, {"behind", "diverged"}}[min(behind, 1)][min(ahead, 1)]
	return &Answer{Status: 200, Body: object{"status": status}}
}

var hunk = regexp.MustCompile(`(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@`)

func (f *Fake) createThread(c call) *Answer {
	pull := f.Issue(c.number)
	if c.text("commit_id") != f.headOf(pull) {
		return invalid("commit_id", "is not part of the pull request")
	}
	diff, _ := f.git("diff", f.tip(pull.Base)+"..."+f.headOf(pull), "--", c.text("path"))
	number, _ := c.fields["line"].(float64)
	for _, match := range hunk.FindAllStringSubmatch(string(diff), -1) {
		first, _ := strconv.Atoi(match[1])
		count, _ := strconv.Atoi(cmp.Or(match[2], "1"))
		if line := int(number); line >= first && line < first+count {
			return &Answer{Status: 201, Body: f.commentJSON(f.Say(Comment{Author: Me, Issue: c.number, Body: c.text("body"), Path: c.text("path"), Line: line}))}
		}
	}
	return invalid("pull_request_review_thread.line", "could not be resolved")
}
