package tools

import (
	"encoding/json"
	"reflect"

	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// jsonSchema is the part of JSON Schema that every major client accepts: one
// type per schema, no references, and properties on every object.
type jsonSchema struct {
	Type                 string         `json:"type,omitempty"`
	Description          string         `json:"description,omitempty"`
	Properties           rawjson.Object `json:"properties,omitempty"`
	Required             []string       `json:"required,omitempty"`
	AdditionalProperties rawjson.Value  `json:"additionalProperties,omitempty"`
	Items                *jsonSchema    `json:"items,omitempty"`
	Enum                 []string       `json:"enum,omitempty"`
	Default              rawjson.Value  `json:"default,omitempty"`
	Minimum              *float64       `json:"minimum,omitempty"`
	Maximum              *float64       `json:"maximum,omitempty"`
	AnyOf                []jsonSchema   `json:"anyOf,omitempty"`
}

func (s jsonSchema) value() rawjson.Value {
	value, _ := rawjson.Marshal(s) // made of strings and numbers from tags
	return value
}

// described is a type that knows its own schema.
type described interface{ describe() jsonSchema }

// InputSchema returns the JSON Schema of the tool's arguments. withMemory adds
// the argument by which a server with several memories picks one.
func (t *Tool) InputSchema(withMemory bool) json.RawMessage {
	s := schemaOf(t.input, false)
	if withMemory && !t.Local && t.set != compatSet {
		s.Properties = s.Properties.With("memory", jsonSchema{Type: "string", Description: "Another memory's name"}.value())
	}
	return json.RawMessage(s.value())
}

// OutputSchema returns the JSON Schema of the tool's replies.
func (t *Tool) OutputSchema() json.RawMessage {
	if t.set == compatSet {
		return json.RawMessage(schemaOf(t.output, true).value())
	}
	s := schemaOf(reflect.TypeFor[envelope](), true)
	s.Properties = rawjson.Empty.With("success", jsonSchema{Type: "boolean"}.value()).
		Merge(schemaOf(t.output, true).Properties).Merge(s.Properties)
	if !t.Writes {
		s.Properties = s.Properties.Without("change", "created_memory")
	}
	s.Required = []string{"success"}
	return json.RawMessage(s.value())
}

func schemaOf(t reflect.Type, output bool) jsonSchema {
	if t.Kind() == reflect.Pointer {
		return schemaOf(t.Elem(), output)
	}
	switch v := reflect.Zero(t).Interface().(type) {
	case described:
		return v.describe()
	case rawjson.Object:
		return jsonSchema{Type: "object", Properties: rawjson.Empty, AdditionalProperties: "true"}
	case rawjson.Value:
		if output {
			return jsonSchema{}
		}
		// Some clients refuse an argument with no type.
		return jsonSchema{AnyOf: []jsonSchema{{Type: "number"}, {Type: "string"}, {Type: "boolean"}}}
	case moment.Time:
		return jsonSchema{Type: "string"}
	}
	switch t.Kind() {
	case reflect.String:
		return jsonSchema{Type: "string"}
	case reflect.Bool:
		return jsonSchema{Type: "boolean"}
	case reflect.Float64:
		return jsonSchema{Type: "number"}
	case reflect.Slice:
		items := schemaOf(t.Elem(), output)
		return jsonSchema{Type: "array", Items: &items}
	case reflect.Map:
		return jsonSchema{Type: "object", Properties: rawjson.Empty, AdditionalProperties: schemaOf(t.Elem(), output).value()}
	case reflect.Struct:
		s := jsonSchema{Type: "object"}
		var members []rawjson.Member
		for _, f := range fieldsOf(t) {
			members = append(members, rawjson.Member{Key: f.name, Value: f.schema(output).value()})
			if f.required {
				s.Required = append(s.Required, f.name)
			}
		}
		s.Properties = rawjson.NewObject(members...)
		return s
	default:
		return jsonSchema{Type: "integer"}
	}
}

func (f field) schema(output bool) jsonSchema {
	s := schemaOf(f.typ, output)
	if output && f.typ.Kind() == reflect.Pointer && !f.omitted {
		s = jsonSchema{AnyOf: []jsonSchema{s, {Type: "null"}}}
	}
	if f.doc != "" {
		s.Description = f.doc
	}
	// The least value of a count goes without saying, and a model pays for every byte.
	if s.Maximum = f.max; s.Type != "integer" {
		s.Minimum = f.min
	}
	if s.Default = rawjson.Value(f.fallback); f.fallback != "" && s.Type == "string" {
		s.Default = rawjson.String(f.fallback)
	}
	if s.Items != nil {
		s.Items.Enum = f.enum
	} else {
		s.Enum = f.enum
	}
	return s
}
