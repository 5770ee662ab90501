package jsondoc

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A struct becomes JSON by its tags, as with encoding/json, which would add a
// megabyte to the module. Three things differ:
//
//   - A field with no json tag is left out, so a result can hold what only its text needs.
//   - A nil slice is [], and a nil map is {}.
//   - A field tagged empty:"null" is null when it is empty.

// Field is what a struct's field means in JSON.
type Field struct {
	Key         string // empty for a field that is left out or inline
	Inline      bool   // an embedded struct or Object, whose members count as the outer one's
	OmitEmpty   bool
	NullIfEmpty bool
}

// FieldOf reads a field's tags.
func FieldOf(field reflect.StructField) Field {
	tag, tagged := field.Tag.Lookup("json")
	if !tagged || tag == "-" {
		return Field{Inline: field.Anonymous && field.IsExported() && !tagged}
	}
	key, option, _ := strings.Cut(tag, ",")
	return Field{Key: key, OmitEmpty: option == "omitempty", NullIfEmpty: field.Tag.Get("empty") == "null"}
}

// From is a struct, or a pointer to one, as an object.
func From(declared any) *Object {
	object, _ := plain(reflect.ValueOf(declared)).(*Object)
	return object
}

// plain turns a value of any declared type into one of this package's.
func plain(v reflect.Value) any {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[Number]() {
			return Number(v.String())
		}
		return v.String()
	case reflect.Bool:
		return v.Bool()
	case reflect.Int, reflect.Int64:
		return int(v.Int())
	case reflect.Float64:
		return Number(strconv.FormatFloat(v.Float(), 'f', -1, 64))
	case reflect.Pointer, reflect.Interface:
		if object, is := v.Interface().(*Object); is {
			return object
		}
		return plain(v.Elem())
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i))
		}
		return list
	case reflect.Map:
		return plainMap(v)
	case reflect.Struct:
		return plainStruct(v)
	default:
		return nil
	}
}

func plainStruct(v reflect.Value) *Object {
	object := &Object{}
	for i := range v.NumField() {
		field, value := FieldOf(v.Type().Field(i)), v.Field(i)
		switch {
		case field.Inline:
			inner, _ := plain(value).(*Object)
			object.Merge(inner)
		case field.Key == "", field.OmitEmpty && isEmpty(value):
		case field.NullIfEmpty && isEmpty(value):
			object.Set(field.Key, nil)
		default:
			object.Set(field.Key, plain(value))
		}
	}
	return object
}

// plainMap sorts the keys, which are strings or numbers.
func plainMap(v reflect.Value) *Object {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return cmp.Compare(a.Int(), b.Int())
		}
		return cmp.Compare(a.String(), b.String())
	})
	object := &Object{}
	for _, key := range keys {
		name := key.String()
		if key.CanInt() {
			name = strconv.FormatInt(key.Int(), 10)
		}
		object.Members = append(object.Members, Member{Key: name, Value: plain(v.MapIndex(key))})
	}
	return object
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}
