package web

import (
	"net/http"
	"reflect"
	"strconv"
	"strings"
)

// The document is derived from the types that the handlers take and return. It is built from plain
// maps because an OpenAPI library added 10 ms to the start of every worker and native program;
// the tests use one to validate the document, and every response against it.

type object = map[string]any

// OpenAPI returns the document that a server of the given version serves, ready to encode as JSON.
func OpenAPI(version string) any { return describeAPI(version, new(Server).endpoints()) }

func describeAPI(version string, endpoints []endpoint) object {
	paths, schemas := map[string]object{}, newComponents()
	for _, e := range endpoints {
		path := apiRoot + e.path
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(e.method)] = describeOperation(e, schemas)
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
			"schemas":         schemas.schemas,
			"securitySchemes": object{"deleteToken": object{"type": "http", "scheme": "bearer"}},
		},
	}
}

func describeOperation(e endpoint, c *components) object {
	success := object{"description": http.StatusText(e.status)}
	if e.response != noBody {
		success["content"] = content("application/json", c.response(e.response))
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
				"content":     content("application/problem+json", c.response(reflect.TypeFor[problem]())),
			},
		},
	}
	if e.request != noBody {
		operation["requestBody"] = object{"required": true, "content": content("application/json", c.request(e.request))}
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
