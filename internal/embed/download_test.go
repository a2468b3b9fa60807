package embed_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/embed"
	"loregraph/internal/embed/embedtest"
	"loregraph/internal/embed/hub"
	"loregraph/internal/fault"
)

// modelFolder returns a copy of the default model.
func modelFolder(t *testing.T) embed.Spec {
	embedtest.Download(t, embed.DefaultModel)
	folder := filepath.Join(t.TempDir(), "my model")
	if err := os.CopyFS(folder, os.DirFS(hub.Folder(embedtest.Options(t).Cache, embed.DefaultModel))); err != nil {
		t.Fatal(err)
	}
	return must(embed.ParseSpec("local:"+folder, ""))
}

// edit changes one file of a model until the test ends.
func edit(t *testing.T, spec embed.Spec, name string, change func(string) string) {
	path := filepath.Join(spec.Model, name)
	if err := os.Rename(path, path+".old"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Rename(path+".old", path) })
	if err := os.WriteFile(path, []byte(change(string(must(os.ReadFile(path+".old"))))), 0o600); err != nil {
		t.Fatal(err)
	}
}

func replace(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func TestOpenNeverDownloads(t *testing.T) {
	cache := t.TempDir()
	_, err := embed.Open(must(embed.ParseSpec("local", "")), embed.Options{Cache: cache})
	if !fault.Is(err, fault.NotFound) || len(must(os.ReadDir(cache))) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestAFolderGetsANewIDWhenItChanges(t *testing.T) {
	spec := modelFolder(t)
	look := func() (string, []float32) {
		p := must(embed.Open(spec, embed.Options{}))
		defer p.Close()
		return p.ID(), must(p.Query(t.Context(), question))
	}
	id, mean := look()
	if again, _ := look(); again != id {
		t.Errorf("one model has the IDs %s and %s", id, again)
	}
	edit(t, spec, "1_Pooling/config.json", func(string) string { return "\uFEFF{\"pooling_mode\": \"cls\"}\r\n" })
	pooledID, first := look()
	if pooledID == id || cosine(mean, first) > 0.99 {
		t.Errorf("other pooling gave %s and a cosine of %v", pooledID, cosine(mean, first))
	}
	edit(t, spec, "model.safetensors", func(old string) string { return old[:1<<20] + "\x00\x00\x00\x00" + old[1<<20+4:] })
	if trainedID, _ := look(); trainedID == pooledID {
		t.Error("other weights kept the ID")
	}
}

func TestAnUnusableFolderIsRefusedWithTheCause(t *testing.T) {
	spec := modelFolder(t)
	for _, c := range []struct {
		want, file string
		change     func(string) string
	}{
		{"only plain BERT", "config.json", replace(`"bert"`, `"mpnet"`)},
		{"has the shape", "config.json", replace("1536", "1024")},
		{"over the limit of 1 MiB", "config.json", func(old string) string { return old + strings.Repeat(" ", 1<<20) }},
		{"sizes", "config.json", replace("384", "0")},
		{"no tensor", "config.json", replace(`"num_hidden_layers": 6`, `"num_hidden_layers": 7`)},
		{"not valid JSON", "tokenizer.json", func(old string) string { return old[:1000] }},
		{"not supported", "tokenizer.json", replace("BertPreTokenizer", "ByteLevel")},
		{"cut short", "model.safetensors", func(old string) string { return old[:1<<20] }},
		{"only F32", "model.safetensors", func(old string) string { return replace("F32", "F16")(old[:1<<20]) }},
		{"not in the safetensors", "model.safetensors", func(string) string { return "version https://git-lfs" }},
		{"Dense", "modules.json", replace("models.Normalize", "models.Dense")},
		{"only pooling", "1_Pooling/config.json", replace("true", "false")},
	} {
		t.Run(c.want, func(t *testing.T) {
			edit(t, spec, c.file, c.change)
			p, err := embed.Open(spec, embed.Options{})
			// The folder's own name is no evidence.
			if p != nil || !fault.Is(err, fault.InvalidArgument) || !strings.Contains(replace(spec.Model, "")(err.Error()), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
