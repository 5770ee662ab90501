package api

import (
	"fmt"
	"reflect"
	"slices"

	"pocketto/core/base/diag"
)

// action is the work of a command. It knows the type of its result without being run.
type action interface {
	perform(*call) (diag.Result, error)
	results() []reflect.Type
}

// returns makes an action of a function, whose signature declares the result.
func returns[R diag.Result](run func(*call) (R, error)) action { return typed[R](run) }

type typed[R diag.Result] func(*call) (R, error)

func (run typed[R]) perform(c *call) (diag.Result, error) { return run(c) }

func (typed[R]) results() []reflect.Type { return []reflect.Type{reflect.TypeFor[R]()} }

// oneOf is the action of a command that finds out as it runs which of two results it has.
type oneOf[A, B diag.Result] func(*call) (diag.Result, error)

func (run oneOf[A, B]) perform(c *call) (diag.Result, error) {
	result, err := run(c)
	if err == nil && !slices.Contains(run.results(), reflect.TypeOf(result)) {
		return nil, fmt.Errorf("`%s` did its work, but its row does not declare %T", c.name, result)
	}
	return result, err
}

func (oneOf[A, B]) results() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B]()}
}

// either is the action of a command that has two forms, each with its own result.
type either struct {
	when            func(*call) bool
	then, otherwise action
}

func (e either) perform(c *call) (diag.Result, error) {
	if e.when(c) {
		return e.then.perform(c)
	}
	return e.otherwise.perform(c)
}

func (e either) results() []reflect.Type {
	return slices.Concat(e.otherwise.results(), e.then.results())
}

// flagged is the condition that a call has a flag.
func flagged(name string) func(*call) bool {
	return func(c *call) bool { return c.has(name) }
}
