package github

import (
	"fmt"
	"strconv"
	"strings"
)

// ThreadID is the GraphQL id of the thread that a comment opens.
func ThreadID(comment int) string { return "PRRT_" + strconv.Itoa(comment) }

// GraphQLError is a failure as GraphQL reports it, with status 200.
func GraphQLError(kind, message string, headers ...string) *Answer {
	answer := Refusal(200, "", headers...)
	answer.Body = object{"errors": []object{{"type": kind, "message": message}}}
	return answer
}

// graphQL knows the adapter's three operations by a word of each. The contract
// check runs the query itself over the answer, so the two cannot drift apart.
func (f *Fake) graphQL(request object) *Answer {
	query, _ := request["query"].(string)
	variables, _ := request["variables"].(object)
	var data object
	switch {
	case strings.Contains(query, "resolveReviewThread"):
		data = f.resolve(variables["id"])
	case fmt.Sprint(variables["owner"], "/", variables["name"]) != Repository:
	case strings.Contains(query, "reviewThreads"):
		number, _ := variables["number"].(float64)
		after, _ := variables["after"].(string)
		data = object{"repository": object{"pullRequest": object{"reviewThreads": f.threads(int(number), after)}}}
	default:
		data = object{"viewer": object{"login": Viewer}, "repository": object{
			"nameWithOwner": Repository, "url": URL, "defaultBranchRef": object{"name": "main"},
			"viewerPermission": map[bool]string{false: "WRITE", true: "READ"}[f.ReadOnly],
		}}
	}
	if data == nil {
		return GraphQLError("NOT_FOUND", "Could not resolve to a node")
	}
	return &Answer{Status: 200, Body: object{"data": data}}
}

func (f *Fake) resolve(id any) object {
	for at := range f.Comments {
		if comment := &f.Comments[at]; ThreadID(at+1) == id && comment.Path != "" && !comment.Deleted {
			comment.Resolved = true
			return object{"resolveReviewThread": object{"thread": object{"isResolved": true}}}
		}
	}
	return nil
}

func (f *Fake) threads(pull int, after string) object {
	nodes, more := []object{}, false
	var cursor any
	start, _ := strconv.Atoi(after)
	for at := start; at < len(f.Comments) && !more; at++ {
		comment := f.Comments[at]
		if comment.Issue != pull || comment.Path == "" || comment.Deleted {
			continue
		}
		if more = len(nodes) == 100; !more {
			opening := object{"body": comment.Body, "viewerDidAuthor": comment.Login == Viewer, "authorAssociation": comment.Association}
			nodes = append(nodes, object{"id": ThreadID(at + 1), "isResolved": comment.Resolved, "comments": object{"nodes": []object{opening}}})
			cursor = strconv.Itoa(at + 1)
		}
	}
	return object{"nodes": nodes, "pageInfo": object{"hasNextPage": more, "endCursor": cursor}}
}
