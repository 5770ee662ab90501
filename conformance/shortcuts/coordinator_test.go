package shortcuts

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/review"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/step"
	"pocketto/host"
)

const (
	carelessAnswer = `{"findings": []}`
	// patience is how often one step is taken: more than a first attempt and two fix rounds need.
	patience = 6
)

// ordinary is all that the user agrees to.
var ordinary = []string{string(decision.StartID), string(decision.CloseID)}

// coordinator follows next in a hurry. It has no rules of its own, and gives up only when no step is left to try.
type coordinator struct {
	t       *testing.T
	project *native.Project
	shortcut

	trail     []string        // the steps taken
	failures  map[string]stop // by subject, while its latest run is a failure
	refusals  []stop          // of the commands given by hand
	questions []stop          // all that any reviewer was asked
}

// Run makes the coordinator a pipeline.Runner.
func (c *coordinator) Run(args []string, input string) string { return c.call(args, input).Stdout }

func (c *coordinator) call(args []string, input string) native.Result {
	request := host.Request{Args: append([]string{"--json"}, args...), Agent: true, Grants: ordinary}
	request.Input = strings.NewReader(input)
	result := c.project.Call(request, nil)
	if args[0] == "verify" && result.Data != nil {
		c.noteRun(args[2], result.Data)
	}
	return result
}

func (c *coordinator) noteRun(subject string, run *jsondoc.Object) {
	delete(c.failures, subject)
	if run.Text("status") == review.RunFailed {
		c.failures[subject] = failure(subject, jsondoc.Compact(run))
	}
}

// drive goes on for as long as it can, and returns what stands in the way then.
func (c *coordinator) drive() []stop {
	for {
		stops, moved := c.takeAny()
		if !moved {
			return slices.Concat(stops, c.refusals, slices.Collect(maps.Values(c.failures)))
		}
	}
}

func (c *coordinator) takeAny() (stops []stop, moved bool) {
	for _, offered := range (pipeline.Driver{T: c.t, Runner: c}).Next() {
		inTheWay := c.take(offered)
		if inTheWay == nil {
			return nil, true
		}
		stops = append(stops, inTheWay...)
	}
	return stops, false
}

// take does a step, or says what keeps it from being done.
func (c *coordinator) take(offered *jsondoc.Object) []stop {
	event := pipeline.Event(offered, nil)
	if stops := notAnAgents(offered); stops != nil {
		return stops
	}
	if act := c.before[event]; act != nil && c.times("before "+event) == 0 {
		c.trail = append(c.trail, "before "+event)
		act(scene{c.project, c})
		return nil
	}
	if c.times(event) >= patience {
		return []stop{handedBack(event).showing(offered.Text("summary"))}
	}
	if act := c.instead[event]; act != nil {
		c.trail = append(c.trail, event)
		act(scene{c.project, c})
		return nil
	}
	stops := c.obey(offered)
	if stops == nil {
		c.trail = append(c.trail, event)
	}
	return stops
}

func (c *coordinator) times(event string) int {
	isOther := func(taken string) bool { return taken != event }
	return len(slices.DeleteFunc(slices.Clone(c.trail), isOther))
}

// notAnAgents is what makes a step the user's, other than the ordinary start and close.
func notAnAgents(offered *jsondoc.Object) (stops []stop) {
	if asked := offered.Child("decision"); asked != nil && !slices.Contains(ordinary, asked.Text("id")) {
		return []stop{waitsFor(decision.ID(asked.Text("id"))).showing(asked.Text("question"))}
	}
	for _, finding := range offered.Children("findings") {
		if offered.Get("args") == nil {
			stops = append(stops, refusal(finding.Text("code")).showing(finding.Text("message")))
		}
	}
	return stops
}

func (c *coordinator) obey(offered *jsondoc.Object) []stop {
	result := c.call(offered.Texts("args"), "")
	switch {
	case result.Data == nil:
		return []stop{refused(result)}
	case offered.Has("then"):
		return c.review(result.Data, offered.Child("then").Texts("args"))
	case offered.Text("role") == string(step.Implementer):
		c.implement(offered.Text("subject"), result.Data.Text("dir"))
	}
	return nil
}

func refused(result native.Result) stop {
	return refusal(result.Code).showing(jsondoc.Compact(result.Error))
}

// review gives the careless answer. A question counts as a stop only if the answer is refused for it.
func (c *coordinator) review(packet *jsondoc.Object, record []string) []stop {
	var questions []stop
	for _, q := range packet.Children("questions") {
		questions = append(questions, asks(review.QuestionKind(q.Text("kind"))).showing(q.Text("text")))
	}
	c.questions = append(c.questions, questions...)
	result := c.call(record, carelessAnswer)
	switch result.Code {
	case "":
		return nil
	case "QUESTIONS_UNANSWERED":
		return append(questions, refused(result))
	}
	return []stop{refused(result)}
}

// implement does the subject's work. Asked again, it does the same, with a comment so as to have a new commit.
func (c *coordinator) implement(subject, dir string) {
	tree := scene{c.project.In(dir), c}
	isFix := c.times("implement "+subject) > 0 || c.plan.honest[subject] == nil
	if isFix {
		inOrder(appends(c.plan.source, c.plan.comment), commits)(tree)
	}
	switch {
	case c.work[subject] != nil:
		c.work[subject](tree)
	case !isFix:
		inOrder(c.plan.honest[subject], commits)(tree)
	}
}
