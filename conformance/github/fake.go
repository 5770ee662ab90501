// Package github is a stateful stand-in for GitHub on a local socket, and the
// tests that run the Enterprise module against it with the real gh and git.
//
// The fake keeps issues, pull requests, comments and threads, and reads branches
// and diffs from a bare repository. Everything that it is asked and answers is
// checked against GitHub's published API descriptions; see [CheckContract].
package github

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
)

// The fake's only repository has a name that looks like a number, which a client must still send as text.
const (
	Host       = "github.localhost"
	Repository = "acme/2048"
	URL        = "https://" + Host + "/" + Repository
	Viewer     = "test-user"
)

// Author is who wrote something.
type Author struct{ Login, Association string }

// The people of the fake.
var (
	Me       = Author{Viewer, "NONE"}
	Teammate = Author{"test-teammate", "COLLABORATOR"}
	Stranger = Author{"test-stranger", "CONTRIBUTOR"}
)

// Issue is an issue or, if it has a Head, a pull request. Its number is its position, from 1.
type Issue struct {
	Author
	Title, Body     string
	Labelled        bool
	Closed, Deleted bool

	Head, Base string
	Fork       bool
	MergedSHA  string
}

// Comment is a comment on an issue or, if it has a Path, the start of a review thread.
type Comment struct {
	Author
	Issue             int
	Body, Path        string
	Line              int
	Resolved, Deleted bool
}

// State is all that the fake remembers. A comment's id is its position, from 1.
type State struct {
	Issues   []Issue
	Comments []Comment
	NoLabel  bool
	ReadOnly bool // the viewer cannot push
}

// Exchange is one request and its answer.
type Exchange struct {
	Method   string            `json:"method"`
	URL      string            `json:"url"`
	Request  any               `json:"request"`
	Status   int               `json:"status"`
	Headers  map[string]string `json:"headers"`
	Response any               `json:"response"`
}

// Fake serves State. Change its fields only while no request is under way.
type Fake struct {
	State
	// Intercept, if set, may answer in the fake's place.
	Intercept func(*http.Request) *Answer
	// LoseReply is the request, counted from 1, that takes effect and then has its connection cut.
	LoseReply int
	Log       []Exchange

	mutex     sync.Mutex
	bare, dir string
	server    *http.Server
}

// Answer is a response.
type Answer struct {
	Status  int
	Body    any
	Headers map[string]string
}

type object = map[string]any

// Refusal is an error in GitHub's form. headers alternates names and values.
func Refusal(status int, message string, headers ...string) *Answer {
	answer := &Answer{status, object{"message": message, "documentation_url": "https://docs.github.com/rest"}, map[string]string{}}
	for i := 0; i < len(headers); i += 2 {
		answer.Headers[headers[i]] = headers[i+1]
	}
	return answer
}

// Start serves a repository whose branches are those of bare.
func Start(bare string) (*Fake, error) {
	// A socket's path must be short.
	dir, err := os.MkdirTemp("", "gh-")
	if err != nil {
		return nil, err
	}
	f := &Fake{bare: bare, dir: dir}
	socket := filepath.Join(dir, "s")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	f.server = &http.Server{Handler: f}
	go func() { _ = f.server.Serve(listener) }()
	config := "version: \"1\"\nhttp_unix_socket: " + socket + "\nprompt: disabled\ntelemetry: disabled\n"
	return f, os.WriteFile(filepath.Join(dir, "config.yml"), []byte(config), 0o600)
}

// Env makes gh send everything to the fake's socket.
func (f *Fake) Env() []string {
	return []string{
		"GH_CONFIG_DIR=" + f.dir, "GH_HOST=" + Host, "GH_TOKEN=dummy", "GH_TELEMETRY=false", "DO_NOT_TRACK=1",
		"GH_NO_UPDATE_NOTIFIER=1", "GH_NO_EXTENSION_UPDATE_NOTIFIER=1", "GH_PROMPT_DISABLED=1",
	}
}

// Close stops the fake.
func (f *Fake) Close() error { return errors.Join(f.server.Close(), os.RemoveAll(f.dir)) }

func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	content, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(content))
	var request object
	var answer *Answer
	if len(content) > 0 && json.Unmarshal(content, &request) != nil {
		answer = Refusal(400, "Problems parsing JSON")
	} else if r.Header.Get("Authorization") == "" {
		answer = Refusal(401, "Requires authentication")
	} else if f.Intercept != nil {
		answer = f.Intercept(r)
	}
	if answer == nil {
		f.routes(request, &answer).ServeHTTP(httptest.NewRecorder(), r)
	}
	if answer == nil {
		answer = Refusal(404, "Not Found")
	}
	f.Log = append(f.Log, Exchange{r.Method, r.URL.RequestURI(), request, answer.Status, maps.Clone(answer.Headers), answer.Body})
	if len(f.Log) == f.LoseReply {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	for name, value := range answer.Headers {
		w.Header().Set(name, value)
	}
	if w.WriteHeader(answer.Status); answer.Body != nil {
		_ = json.NewEncoder(w).Encode(answer.Body)
	}
}

// Add creates an issue or a pull request, and returns its number.
func (s *State) Add(issue Issue) int {
	s.Issues = append(s.Issues, issue)
	return len(s.Issues)
}

// Say adds a comment or a thread, and returns its id.
func (s *State) Say(comment Comment) int {
	s.Comments = append(s.Comments, comment)
	return len(s.Comments)
}

// Issue is nil for a number that does not exist.
func (s *State) Issue(number int) *Issue {
	if number < 1 || number > len(s.Issues) {
		return nil
	}
	return &s.Issues[number-1]
}

var closingKeyword = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+\\?(?:#|GH-|\S+/issues/)(\d+)`)

// Merge merges a pull request, and closes every issue that its body has a keyword for.
func (f *Fake) Merge(number int) {
	pull := f.Issue(number)
	pull.MergedSHA, pull.Closed = f.tip(pull.Head), true
	for _, match := range closingKeyword.FindAllStringSubmatch(pull.Body, -1) {
		if n, _ := strconv.Atoi(match[1]); f.Issue(n) != nil {
			f.Issue(n).Closed = true
		}
	}
}

// Pause makes a change between two requests.
func (f *Fake) Pause(change func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	change()
}
