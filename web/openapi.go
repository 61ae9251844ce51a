package web

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"unwind/internal/target"
	"unwind/playground"
)

// The document is derived from the types that the handlers take and return. It is built from plain
// maps because an OpenAPI library added 10 ms to the start of every worker and native program;
// the tests use one to validate the document, and every response against it.

type object = map[string]any

func describeAPI(version string, endpoints []endpoint) object {
	paths := map[string]object{}
	for _, e := range endpoints {
		path := apiRoot + e.path
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(e.method)] = describeOperation(e)
	}
	return object{
		"openapi": "3.0.3",
		"info": object{
			"title":       "Unwind",
			"version":     version,
			"description": "A program's fate is a 200 whose status says what happened. Any other failure is an RFC 9457 problem.",
		},
		"paths": paths,
		"components": object{
			"schemas":         object{"Problem": schemaWriter{response: true}.schema(reflect.TypeFor[problem]())},
			"securitySchemes": object{"deleteToken": object{"type": "http", "scheme": "bearer"}},
		},
	}
}

func describeOperation(e endpoint) object {
	success := object{"description": http.StatusText(e.status)}
	if e.response != noBody {
		success["content"] = content("application/json", schemaWriter{response: true}.schema(e.response))
	}
	if e.hasProgress {
		success["description"] = "With Accept: " + progressType + ", the reply may instead be one JSON object a line: " +
			"any number with progress, and then one with result or problem."
	}
	operation := object{
		"summary":     e.summary,
		"operationId": strings.ToLower(e.method) + strings.NewReplacer("/{id}", "", "/", "-").Replace(e.path),
		"responses": object{
			strconv.Itoa(e.status): success,
			"default": object{
				"description": "A bad request, or overload. A 429 or 503 has a Retry-After header.",
				"content":     content("application/problem+json", object{"$ref": "#/components/schemas/Problem"}),
			},
		},
	}
	if e.request != noBody {
		operation["requestBody"] = object{"required": true, "content": content("application/json", schemaWriter{}.schema(e.request))}
	}
	if strings.Contains(e.path, "{id}") {
		operation["parameters"] = []object{{"name": "id", "in": "path", "required": true, "schema": object{"type": "string"}}}
	}
	if e.method == http.MethodDelete {
		operation["security"] = []object{{"deleteToken": []string{}}}
	}
	return operation
}

func content(mediaType string, schema object) object {
	return object{mediaType: object{"schema": schema}}
}

// schemaWriter describes a type as encoding/json writes it. The `doc` and `enum` tags add to a field.
type schemaWriter struct {
	response  bool
	enclosing []reflect.Type
}

func (w schemaWriter) schema(t reflect.Type) object {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[[]byte]():
		return object{"type": "string", "format": "byte", "nullable": true}
	case t.Kind() == reflect.Interface || t.Implements(reflect.TypeFor[json.Marshaler]()) || slices.Contains(w.enclosing, t):
		return object{"nullable": true} // Anything.
	}
	w.enclosing = append(slices.Clip(w.enclosing), t)
	switch t.Kind() {
	case reflect.Pointer:
		schema := w.schema(t.Elem())
		schema["nullable"] = true
		return schema
	case reflect.Slice, reflect.Array:
		return object{"type": "array", "items": w.schema(t.Elem()), "nullable": true}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": w.schema(t.Elem()), "nullable": true}
	case reflect.Struct:
		return w.structSchema(t)
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	}
	return object{"type": "integer"}
}

func (w schemaWriter) structSchema(t reflect.Type) object {
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue // Embedded, with its fields to come, or not sent.
		}
		property := w.schema(field.Type)
		if doc := field.Tag.Get("doc"); doc != "" {
			property["description"] = doc
		}
		if values := field.Tag.Get("enum"); values != "" {
			property["enum"] = enumeration(values)
		}
		properties[name] = property
		if w.response && !strings.Contains(options, "omit") || name == "source" && len(w.enclosing) == 1 && !w.response {
			required = append(required, name)
		}
	}
	schema := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		slices.Sort(required)
		schema["required"] = slices.Compact(required)
	}
	if !w.response {
		schema["additionalProperties"] = false
	}
	return schema
}

// namedLists are the choices that an `enum` tag may name, so that no tag repeats them.
var namedLists = map[string]func() []string{"@engines": target.All, "@targets": target.Compiled, "@forms": playground.Forms}

func enumeration(tag string) []string {
	if strings.HasPrefix(tag, "@") {
		return namedLists[tag]()
	}
	return strings.Split(tag, ",")
}
