package github

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pocketto/conformance/testbed"
)

// seen collects the exchanges of all tests, so that the descriptions are loaded once.
var seen struct {
	sync.Mutex
	exchanges []Exchange
}

func TestMain(m *testing.M) {
	status := testbed.Main(m, testbed.Settings{})
	if seen.exchanges != nil && !keptContract() {
		status = 1
	}
	os.Exit(status)
}

func keptContract() bool {
	faults, err := CheckContract(seen.exchanges)
	if err != nil {
		fmt.Println("FAIL:", err)
	}
	reported := map[string]bool{}
	for i, list := range faults {
		if line := fmt.Sprint(seen.exchanges[i].Method, " ", seen.exchanges[i].URL, ": ", list); len(list) > 0 && !reported[line] {
			reported[line] = true
			fmt.Println("FAIL: GitHub's description does not allow", line)
		}
	}
	return err == nil && len(reported) == 0
}

func TestTheContractCheckFindsEachKindOfDeparture(t *testing.T) {
	needDescriptions(t)
	const repo = "/repos/" + Repository
	query := func(text string, variables, data object) Exchange {
		return Exchange{Method: "POST", URL: "/graphql", Status: 200, Request: object{"query": text, "variables": variables}, Response: object{"data": data}}
	}
	cases := map[string]Exchange{
		"no such route":          {Method: "GET", URL: repo + "/threads", Status: 200},
		"?label is unknown":      {Method: "GET", URL: repo + "/issues?label=a", Status: 200, Response: []object{}},
		"?state cannot be":       {Method: "GET", URL: repo + "/pulls?state=merged", Status: 200, Response: []object{}},
		"base is required":       {Method: "POST", URL: repo + "/pulls", Request: object{"head": "a"}, Status: 201, Response: object{}},
		"status 409":             {Method: "GET", URL: repo + "/issues/1", Status: 409, Response: object{}},
		"response.merged is":     {Method: "GET", URL: repo + "/issues/1", Status: 200, Response: object{"merged": true}},
		"must be of type":        {Method: "GET", URL: repo + "/issues/1", Status: 200, Response: object{"number": "1"}},
		"has no pages":           {Method: "GET", URL: repo + "/issues/1", Status: 200, Response: object{}, Headers: map[string]string{"Link": "<a>"}},
		"error.reason":           {Method: "GET", URL: repo + "/issues/1", Status: 401, Response: object{"reason": "a"}},
		"Cannot query field":     query("{ viewer { nickname } }", nil, object{}),
		"not what was asked":     query("{ viewer { login } }", nil, object{"viewer": object{"login": "a", "name": "b"}}),
		"String cannot represen": query(`query($n: String!) { user(login: $n) { id } }`, object{"n": 2048}, object{}),
	}
	var wanted []string
	var exchanges []Exchange
	for want, exchange := range cases {
		wanted, exchanges = append(wanted, want), append(exchanges, exchange)
	}
	faults, err := CheckContract(exchanges)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range wanted {
		if !strings.Contains(strings.Join(faults[i], "\n"), want) {
			t.Errorf("want a fault with %q, got %q", want, faults[i])
		}
	}
}
