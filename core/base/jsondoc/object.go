// Package jsondoc holds JSON documents that keep their key order and whatever
// keys we do not know, so that a rewrite changes only what it means to.
//
// A value is nil, a bool, a string, an int, a Number, a []any or an *Object.
// The encoder also takes values of declared types, such as a command's result.
package jsondoc

import (
	"slices"
	"strconv"
	"strings"
)

// Number is a JSON number as it was written.
type Number string

// Member is one key of an object.
type Member struct {
	Key    string
	Value  any
	Offset int // of the value in the parsed text
}

// Object is a JSON object. Reading from a nil one finds nothing.
type Object struct {
	Members []Member
	Offset  int // of the opening brace in the parsed text
}

// New builds an object from alternating keys and values.
func New(pairs ...any) *Object {
	return (&Object{}).Set(pairs...)
}

// Set replaces values in place and appends new keys.
func (o *Object) Set(pairs ...any) *Object {
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i].(string)
		if at := o.index(key); at >= 0 {
			o.Members[at].Value = pairs[i+1]
		} else {
			o.Members = append(o.Members, Member{Key: key, Value: pairs[i+1]})
		}
	}
	return o
}

// SetText sets a key, or deletes it when the text is empty.
func (o *Object) SetText(key, text string) *Object {
	if text == "" {
		return o.Delete(key)
	}
	return o.Set(key, text)
}

// Merge sets every member of other.
func (o *Object) Merge(other *Object) *Object {
	if other != nil {
		for _, member := range other.Members {
			o.Set(member.Key, member.Value)
		}
	}
	return o
}

// Append adds to the array at key, creating it if needed.
func (o *Object) Append(key string, value any) {
	o.Set(key, append(o.List(key), value))
}

// Delete removes a key.
func (o *Object) Delete(key string) *Object {
	if at := o.index(key); at >= 0 {
		o.Members = slices.Delete(o.Members, at, at+1)
	}
	return o
}

func (o *Object) index(key string) int {
	if o != nil {
		for i := range o.Members {
			if o.Members[i].Key == key {
				return i
			}
		}
	}
	return -1
}

// Has reports whether the key is present, even as null.
func (o *Object) Has(key string) bool { return o.index(key) >= 0 }

// Get is the value at key, or nil.
func (o *Object) Get(key string) any {
	if at := o.index(key); at >= 0 {
		return o.Members[at].Value
	}
	return nil
}

// OffsetOf is where the key's value, or else the object, stood in the text.
func (o *Object) OffsetOf(key string) int {
	if at := o.index(key); at >= 0 {
		return o.Members[at].Offset
	}
	if o == nil {
		return 0
	}
	return o.Offset
}

// Text is the string at key, or empty.
func (o *Object) Text(key string) string {
	text, _ := o.Get(key).(string)
	return text
}

// Bool reports whether the value at key is true.
func (o *Object) Bool(key string) bool { return o.Get(key) == true }

// Integer is the whole number at key, which may be written as 5.0.
func (o *Object) Integer(key string) (int, bool) {
	switch value := o.Get(key).(type) {
	case int:
		return value, true
	case Number:
		whole, fraction, _ := strings.Cut(string(value), ".")
		if n, err := strconv.Atoi(whole); err == nil && strings.Trim(fraction, "0") == "" {
			return n, true
		}
	}
	return 0, false
}

// Int is the whole number at key, or 0.
func (o *Object) Int(key string) int {
	n, _ := o.Integer(key)
	return n
}

// Child is the object at key, or nil.
func (o *Object) Child(key string) *Object {
	child, _ := o.Get(key).(*Object)
	return child
}

// EnsureChild is the object at key, which it creates if needed.
func (o *Object) EnsureChild(key string) *Object {
	if o.Child(key) == nil {
		o.Set(key, New())
	}
	return o.Child(key)
}

// IsList reports whether the value at key is an array.
func (o *Object) IsList(key string) bool {
	_, ok := asList(o.Get(key))
	return ok
}

// List is the array at key, or nil.
func (o *Object) List(key string) []any {
	list, _ := asList(o.Get(key))
	return list
}

// Children is the objects in the array at key.
func (o *Object) Children(key string) []*Object { return only[*Object](o.List(key)) }

// Texts is the strings in the array at key.
func (o *Object) Texts(key string) []string { return only[string](o.List(key)) }

// OrNull turns empty text into null.
func OrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func asList(value any) ([]any, bool) {
	switch list := value.(type) {
	case []any:
		return list, true
	case []string:
		return boxed(list), true
	case []*Object:
		return boxed(list), true
	}
	return nil, false
}

func boxed[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func only[T any](list []any) []T {
	var items []T
	for _, value := range list {
		if item, ok := value.(T); ok {
			items = append(items, item)
		}
	}
	return items
}
