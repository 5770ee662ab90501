package jsondoc

import "reflect"

// Into is the reverse of From for a flat struct, which target points to. A
// field whose member is missing or of another type becomes zero.
func (o *Object) Into(target any) {
	v := reflect.ValueOf(target).Elem()
	for i := range v.NumField() {
		key := FieldOf(v.Type().Field(i)).Key
		if key == "" {
			continue
		}
		switch field := v.Field(i).Addr().Interface().(type) {
		case *string:
			*field = o.Text(key)
		case *int:
			*field = o.Int(key)
		case *bool:
			*field = o.Bool(key)
		case *[]string:
			*field = o.Texts(key)
		case *any:
			*field = o.Get(key)
		}
	}
}
