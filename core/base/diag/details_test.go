package diag

import (
	"reflect"
	"testing"

	"pocketto/core/base/jsondoc"
)

// Details cross from the Enterprise module as JSON, so a new field must be of a type that Into reads.
func TestEveryDetailSurvivesJSON(t *testing.T) {
	samples := map[reflect.Kind]any{
		reflect.String: "text", reflect.Int: 7, reflect.Bool: true, reflect.Slice: []string{"a"}, reflect.Interface: "any",
	}
	var sent, received Details
	fields := reflect.ValueOf(&sent).Elem()
	for i := range fields.NumField() {
		fields.Field(i).Set(reflect.ValueOf(samples[fields.Field(i).Kind()]))
	}
	value, _ := jsondoc.Parse(jsondoc.Compact(jsondoc.From(sent)))
	value.(*jsondoc.Object).Into(&received)
	if !reflect.DeepEqual(sent, received) {
		t.Errorf("sent %+v, received %+v", sent, received)
	}
}
