package cli

// The extension's types are written from the Go declarations. Reflection gives
// the structs, and the source gives what reflection cannot: a string type's constants.

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pocketto/core/api"
	"pocketto/core/base/jsondoc"
	"pocketto/core/rules/decision"
)

func TestTheExtensionsTypesAreTheResults(t *testing.T) {
	g := &generator{t: t, declared: map[string]string{}}
	var out strings.Builder
	out.WriteString("// Generated from the Go declarations: go test ./core/front/cli -update\n\n")
	out.WriteString("/** Each command's result. The envelope's data is that and CliWarned. */\n")
	out.WriteString("export interface Results {\n")
	for _, command := range api.Commands.All() {
		var forms []string
		for _, result := range command.Results() {
			forms = append(forms, g.typeOf(pointedAt(result)))
		}
		fmt.Fprintf(&out, "  %q: %s;\n", command.Name(), strings.Join(forms, " | "))
	}
	out.WriteString("}\n")
	g.typeOf(reflect.TypeFor[Envelope]())
	g.typeOf(reflect.TypeFor[Warned]())
	for _, name := range slices.Sorted(maps.Keys(g.declared)) {
		fmt.Fprintf(&out, "\nexport type %s = %s;\n", name, g.declared[name])
	}
	keepCurrent(t, "pi-extension/extension/core-types.ts", out.String())
}

type generator struct {
	t        *testing.T
	declared map[string]string // by TypeScript name
}

var storedDocument = reflect.TypeFor[jsondoc.Object]()

func pointedAt(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func (g *generator) typeOf(t reflect.Type) string {
	switch t {
	case storedDocument:
		return "Record<string, unknown>"
	case reflect.TypeFor[jsondoc.Number]():
		return "number"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Interface:
		return "unknown"
	case reflect.Pointer:
		return g.typeOf(t.Elem()) + " | null"
	case reflect.Slice, reflect.Array:
		return g.typeOf(pointedAt(t.Elem())) + "[]"
	case reflect.Map:
		return "Record<string, " + g.typeOf(t.Elem()) + ">"
	case reflect.String:
		return g.named(t, g.union)
	case reflect.Struct:
		return g.named(t, g.object)
	default:
		g.t.Fatalf("%s has no JSON form", t)
		return ""
	}
}

// named declares a Go type such as step.Kind once, as StepKind.
func (g *generator) named(t reflect.Type, define func(reflect.Type) string) string {
	if t.PkgPath() == "" {
		return define(t)
	}
	pkg := filepath.Base(t.PkgPath())
	name := strings.ToUpper(pkg[:1]) + pkg[1:]
	if name != t.Name() {
		name += strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	}
	if _, seen := g.declared[name]; !seen {
		g.declared[name] = "" // a struct may hold itself
		g.declared[name] = define(t)
	}
	return name
}

func (g *generator) object(t reflect.Type) string {
	return "{\n" + g.members(t, false) + "}"
}

// members follows the rules of jsondoc.From. Those of an embedded pointer are optional.
func (g *generator) members(t reflect.Type, optional bool) string {
	if t == storedDocument {
		return "  [key: string]: unknown;\n"
	}
	var out strings.Builder
	for i := range t.NumField() {
		field, of := jsondoc.FieldOf(t.Field(i)), t.Field(i).Type
		switch {
		case field.Inline:
			out.WriteString(g.members(pointedAt(of), optional || of.Kind() == reflect.Pointer))
		case field.Key != "":
			out.WriteString(g.member(field, of, optional))
		}
	}
	return out.String()
}

func (g *generator) member(field jsondoc.Field, of reflect.Type, optional bool) string {
	key := field.Key
	if !token.IsIdentifier(key) {
		key = strconv.Quote(key)
	}
	if optional || field.OmitEmpty {
		key += "?"
	}
	value := g.typeOf(of)
	switch {
	case field.OmitEmpty:
		value = g.typeOf(pointedAt(of))
	case field.NullIfEmpty:
		value = g.typeOf(pointedAt(of)) + " | null"
	}
	return "  " + key + ": " + value + ";\n"
}

// union is a string type's values, or string if it declares none.
func (g *generator) union(t reflect.Type) string {
	var values []string
	switch {
	case t == reflect.TypeFor[decision.ID]():
		for _, id := range decision.IDs() {
			values = append(values, strconv.Quote(string(id)))
		}
	case t.PkgPath() != "":
		values = g.constantsOf(t)
	}
	if values == nil {
		return "string"
	}
	return strings.Join(values, " | ")
}

func (g *generator) constantsOf(t reflect.Type) []string {
	files, _ := filepath.Glob("../../../" + strings.TrimPrefix(t.PkgPath(), "pocketto/") + "/*.go")
	var values []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			g.t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if block, ok := declaration.(*ast.GenDecl); ok && block.Tok == token.CONST {
				values = append(values, g.constantsIn(block, t)...)
			}
		}
	}
	return values
}

func (g *generator) constantsIn(block *ast.GenDecl, t reflect.Type) []string {
	var values []string
	for _, spec := range block.Specs {
		constant := spec.(*ast.ValueSpec)
		if of, ok := constant.Type.(*ast.Ident); !ok || of.Name != t.Name() {
			continue
		}
		literal, ok := constant.Values[0].(*ast.BasicLit)
		if !ok {
			g.t.Fatalf("%s of %s must be a string literal, to be a TypeScript type", constant.Names[0], t)
		}
		values = append(values, literal.Value)
	}
	return values
}
