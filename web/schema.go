package web

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"unwind/compiler/ir"
	"unwind/internal/target"
	"unwind/playground"
)

// components describes Go types as encoding/json writes them. Each struct gets a named schema, from
// which the page's own types are generated. The `doc` and `enum` tags add to a field.
type components struct {
	schemas object
	names   map[usedType]string
}

// usedType is a struct in a request or in a response. The two differ in what may be left out.
type usedType struct {
	reflect.Type
	inResponse bool
}

// namedLists are the choices that an `enum` tag may name, so that no tag repeats them.
var namedLists = map[string]struct {
	schema string
	values func() []string
}{
	"@engines":    {"Engine", target.All},
	"@targets":    {"Target", target.Compiled},
	"@native":     {"NativeTarget", target.Native},
	"@forms":      {"Form", playground.Forms},
	"@strategies": {"Strategy", ir.Strategies},
	"@finally":    {"FinallyStyle", ir.FinallyStyles},
}

func newComponents() *components { return &components{object{}, map[usedType]string{}} }

func (c *components) request(t reflect.Type) object  { return c.schema(t, false) }
func (c *components) response(t reflect.Type) object { return c.schema(t, true) }

func reference(name string) object { return object{"$ref": "#/components/schemas/" + name} }

// schema never allows null: a pointer is left out when it is nil, and no list is sent as nil.
func (c *components) schema(t reflect.Type, inResponse bool) object {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[[]byte]():
		return object{"type": "string", "format": "byte"}
	case t.Kind() == reflect.Interface || t.Implements(reflect.TypeFor[json.Marshaler]()):
		return object{"nullable": true} // Anything.
	}
	switch t.Kind() {
	case reflect.Pointer:
		return c.schema(t.Elem(), inResponse)
	case reflect.Slice:
		return object{"type": "array", "items": c.schema(t.Elem(), inResponse)}
	case reflect.Array:
		return object{"type": "array", "items": c.schema(t.Elem(), inResponse), "minItems": t.Len(), "maxItems": t.Len()}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": c.schema(t.Elem(), inResponse)}
	case reflect.Struct:
		return reference(c.declare(usedType{t, inResponse}))
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	}
	return object{"type": "integer"}
}

// declare gives a struct its schema, once, and returns that schema's name.
func (c *components) declare(t usedType) string {
	if name, done := c.names[t]; done {
		return name
	}
	name := schemaName(t)
	if c.schemas[name] != nil {
		panic("web: two types of the API are both called " + name)
	}
	// Both come first, for a struct that contains itself.
	c.names[t], c.schemas[name] = name, object{}
	c.schemas[name] = c.structSchema(t)
	return name
}

// schemaName is the type's own name. That of a helper's type starts with its package, as in
// ViewLine, and that of a part of a request ends in Input.
func schemaName(t usedType) string {
	capitalise := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	name := capitalise(t.Name())
	if owner := path.Base(t.PkgPath()); owner != "playground" && owner != "web" {
		name = capitalise(owner) + name
	}
	if !t.inResponse && !strings.HasSuffix(name, "Request") {
		name += "Input"
	}
	return name
}

func (c *components) structSchema(t usedType) object {
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t.Type) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue // Embedded, with its fields to come, or not sent.
		}
		properties[name] = c.property(field, t.inResponse)
		if t.inResponse && !strings.Contains(options, "omit") || !t.inResponse && name == "source" {
			required = append(required, name)
		}
	}
	schema := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		slices.Sort(required)
		schema["required"] = slices.Compact(required)
	}
	if !t.inResponse {
		schema["additionalProperties"] = false
	}
	return schema
}

func (c *components) property(field reflect.StructField, inResponse bool) object {
	property := c.schema(field.Type, inResponse)
	values := field.Tag.Get("enum")
	if list, named := namedLists[values]; named {
		c.schemas[list.schema] = object{"type": "string", "enum": list.values()}
		property = reference(list.schema)
	} else if values != "" {
		property["enum"] = strings.Split(values, ",")
	}
	doc := field.Tag.Get("doc")
	if doc == "" {
		return property
	}
	if property["$ref"] != nil {
		property = object{"allOf": []object{property}} // OpenAPI 3.0 ignores all that stands beside a reference.
	}
	property["description"] = doc
	return property
}
