package install

import (
	"archive/zip"
	"debug/buildinfo"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"loregraph/test/internal/harness"
)

func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// repository commits the checkout as it stands, ignored files aside, and returns the URL.
func repository(t *testing.T) string {
	git, folder := harness.Program(t, "git", "install Git"), t.TempDir()
	run(t, folder, git, "init", "--quiet", "--bare")
	for _, command := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=Snapshot"}} {
		options := []string{"--git-dir=" + folder, "--work-tree=.", "-c", "user.name=Test", "-c", "user.email=test@example.com"}
		run(t, harness.Root(), git, append(options, command...)...)
	}
	return "file://" + filepath.ToSlash(folder)
}

func TestFromNothingToAnAgentThatRemembers(t *testing.T) {
	downloads, parent := t.TempDir(), t.TempDir()
	run(t, parent, "git", "clone", "--quiet", repository(t), "my source")
	source := filepath.Join(parent, "my source")
	run(t, source, "./build.sh", "--no-test")
	dist := filepath.Join(downloads, "dist")
	must(t, os.Rename(filepath.Join(source, "dist"), dist))
	must(t, os.RemoveAll(source)) // the program must need nothing beside it
	stem := filepath.Join(dist, "loregraph-"+runtime.GOOS+"-"+runtime.GOARCH)

	newcomer := func(t *testing.T) *harness.User {
		folder := t.TempDir()
		return ownHome(&harness.User{T: t, Dir: folder, Home: filepath.Join(folder, "memories")})
	}
	t.Run("from a Git URL", func(t *testing.T) {
		u := newcomer(t)
		u.Binary = filepath.Join(dist, "loregraph")
		rememberAcrossChats(t, u, "codex")
	})
	t.Run("from the archive", func(t *testing.T) {
		u := newcomer(t)
		out, err := installArchive(u, dist)
		holds(t, out, ".tar.gz: OK")
		holds(t, out, ".mcpb: OK")
		must(t, err)
		rememberAcrossChats(t, u, "claude-desktop")
	})
	t.Run("from a release's downloads", func(t *testing.T) { wantDownloadsChecked(t, newcomer, stem) })
	t.Run("with the libraries that users are promised", func(t *testing.T) { wantPromisedLibraries(t, filepath.Join(dist, "loregraph")) })
	t.Run("with the licences of all that it holds", func(t *testing.T) {
		u := newcomer(t)
		wantNotices(t, u, u.Unpack(stem+".tar.gz", "unpacked"), stem+".mcpb")
	})
	t.Run("the release's own trial passes", func(t *testing.T) {
		harness.Tool(t, "curl")
		holds(t, run(t, downloads, filepath.Join(harness.Root(), "packaging", "smoke.sh"), stem+".tar.gz"), "works")
	})
}

func wantNotices(t *testing.T, u *harness.User, unpacked, bundlePath string) {
	const name = "THIRD-PARTY-NOTICES.txt"
	notices := u.Read(filepath.Join(unpacked, name))
	for _, owner := range []string{"DuckDB Foundation", "The Cytoscape Consortium", "The Go Authors", "The PDFium Authors", "The FreeType Project", "Apache License"} {
		holds(t, notices, owner)
	}
	build, err := buildinfo.ReadFile(filepath.Join(unpacked, "loregraph"))
	must(t, err)
	for _, module := range build.Deps {
		holds(t, notices, "\n"+module.Path+" "+module.Version+": ")
	}
	bundle, err := zip.OpenReader(bundlePath)
	must(t, err)
	defer bundle.Close()
	if bundled, err := fs.ReadFile(bundle, name); string(bundled) != notices {
		t.Errorf("the bundle's notices differ from the archive's (%v)", err)
	}
}

func rememberAcrossChats(t *testing.T, u *harness.User, client string) {
	config := u.Run("install", client, "--json").JSON().Get("config.path").Str
	first := startFrom(u, config, "loregraph")
	first.OK("add_node", `{"id":"mira","type":"person","properties":{"name":"Mira"}}`)
	first.OK("add_node", `{"id":"atlas","type":"project","properties":{"name":"Atlas"}}`)
	first.OK("add_edge", `{"type":"works_on","source_id":"mira","target_id":"atlas"}`)
	first.OK("remember", `{"id":"day","text":"Atlas ships on Fridays","about":["atlas"]}`)
	must(t, first.Close())

	second := startFrom(u, config, "loregraph")
	harness.Want(t, second.OK("search", `{"query":"when does Atlas ship?","type":"_fact"}`), "nodes.0.id", `"day"`)
	harness.Want(t, second.OK("list_edges", `{"source_id":"mira"}`), "edges.#.target_id", `["atlas"]`)
	must(t, second.Close())

	harness.Want(t, u.Run("uninstall", client, "--json").JSON(), "config.changed", "true")
	holds(t, u.Run("search", "Fridays").Stdout, "Atlas ships on Fridays")
	u.Run("check")
}

func TestTheReleaseWorkflowIsValid(t *testing.T) {
	actionlint := harness.Tool(t, "actionlint")
	run(t, harness.Root(), actionlint, filepath.Join(".github", "workflows", "release.yml"))
}
