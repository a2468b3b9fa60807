package compat

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestExtractionReusesOnlyANameWithTheSameSigns(t *testing.T) {
	user, _ := withModel(t, `{"entities":[{"name":".NET","type":"technology"},{"name":"c#","type":"technology"}],`+
		`"relations":[{"from":"C#","type":"uses","to":".NET"}]}`)
	c := user.Start("--tools", "all")
	c.OK("add_node", `{"id":"net","type":"technology","properties":{"name":"Net"}}`)
	c.OK("add_node", `{"id":"sharp","type":"technology","properties":{"name":"C#"}}`)
	reply := c.OK("ingest_document", `{"title":"Stack","text":"We write C# on .NET."}`)
	harness.Want(t, reply, "layers.[entities,relations,reused]", "[1,1,1]")
	target := c.OK("list_edges", `{"source_id":"sharp","type":"uses"}`).Get("edges.0.target_id").Str
	harness.Want(t, c.OK("get_node", `{"id":%q}`, target), "node.properties.name", `".NET"`)
}
