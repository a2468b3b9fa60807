package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
)

var basicMemory = contender{
	name:    "basic-memory",
	command: func(ctx context.Context, dir string) *exec.Cmd { return basicMemoryCommand(ctx, dir, "mcp") },
	seed:    seedBasicMemory,
}

// basicMemoryCommand turns off what would use the network. That includes
// fetching its embedding model, so it works by words as the others do.
func basicMemoryCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	return command(ctx, []string{
		"HOME=" + dir, "BASIC_MEMORY_CONFIG_DIR=" + filepath.Join(dir, "config"), "BASIC_MEMORY_HOME=" + filepath.Join(dir, "notes"),
		"HF_HUB_OFFLINE=1", "BASIC_MEMORY_AUTO_UPDATE=false", "BASIC_MEMORY_NO_PROMOS=1", "FASTMCP_CHECK_FOR_UPDATES=off",
	}, "basic-memory", args...)
}

// seedBasicMemory writes the notes and, since its own indexer takes a few
// notes a second, the rows that version 0.24.1 would make of them.
func seedBasicMemory(ctx context.Context, dir string, data corpus) error {
	if err := os.Mkdir(filepath.Join(dir, "notes"), 0o700); err != nil {
		return err
	}
	if out, err := basicMemoryCommand(ctx, dir, "reindex", "--search").CombinedOutput(); err != nil { // which makes the tables
		return fmt.Errorf("%w: %.200s", err, out)
	}
	var script strings.Builder
	script.WriteString("BEGIN;\n")
	for i := range data.size {
		if err := addNote(&script, filepath.Join(dir, "notes"), data, i); err != nil {
			return err
		}
	}
	const runScript = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())"
	sqlite := exec.CommandContext(ctx, "python3", "-c", runScript, filepath.Join(dir, "config", "memory.db"))
	sqlite.Stdin = strings.NewReader(script.String() + relationRows + "COMMIT;")
	if out, err := sqlite.CombinedOutput(); err != nil {
		return fmt.Errorf("its tables may have changed: %w: %.300s", err, out)
	}
	return nil
}

// addNote writes one file, and the SQL for its rows. The corpus has no quote to escape.
func addNote(script *strings.Builder, folder string, data corpus, i int) error {
	n := data.node(i)
	body := noteText(n) + "\n"
	for _, r := range data.edges(i) {
		body += fmt.Sprintf("- %s [[%s]]\n", r.kind, r.to)
		fmt.Fprintf(script, "INSERT INTO relation (from_id, to_name, relation_type, project_id, generation) VALUES (%d, '%s', '%s', 1, 1);\n", i+1, r.to, r.kind)
	}
	text := fmt.Sprintf("---\ntitle: %s\ntype: %s\npermalink: %[1]s\n---\n%[3]s", n.id, n.kind, body)
	path := filepath.Join(folder, n.id+".md")
	written := time.Now().UTC().Truncate(time.Microsecond)
	fmt.Fprintf(script, noteRows, i+1, n.id, n.kind, uuid.NewString(), sha256.Sum256([]byte(text)),
		written.Format("2006-01-02 15:04:05.000000"), float64(written.UnixMicro())/1e6, len(text), text, strings.TrimSpace(body))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	return os.Chtimes(path, written, written)
}

const noteRows = `
INSERT INTO entity (id, title, note_type, entity_metadata, content_type, permalink, file_path, external_id, checksum, created_at, updated_at, mtime, size, project_id)
VALUES (%[1]d, '%[2]s', '%[3]s', '{"title": "%[2]s", "type": "%[3]s", "permalink": "%[2]s"}', 'text/markdown', '%[2]s', '%[2]s.md', '%[4]s', '%[5]x', '%[6]s', '%[6]s', %[7]f, %[8]d, 1);
INSERT INTO note_content (entity_id, project_id, external_id, file_path, markdown_content, db_version, db_checksum, file_version, file_checksum, file_write_status, last_source, updated_at, file_updated_at)
VALUES (%[1]d, 1, '%[4]s', '%[2]s.md', '%[9]s', 1, '%[5]x', 1, '%[5]x', 'synced', 'index', '%[6]s', '%[6]s');
INSERT INTO search_index (id, title, content_stems, content_snippet, script_ngrams, permalink, file_path, type, project_id, entity_id, metadata, created_at, updated_at)
VALUES (%[1]d, '%[2]s', '%[2]s
%[10]s
%[2]s
%[2]s.md', '%[10]s', '', '%[2]s', '%[2]s.md', 'entity', 1, %[1]d, '{"note_type": "%[3]s"}', '%[6]s+00:00', '%[6]s+00:00');
`

const relationRows = `
UPDATE relation SET to_id = (SELECT id FROM entity WHERE title = to_name);
INSERT INTO search_index (id, title, content_stems, script_ngrams, permalink, file_path, type, project_id, from_id, to_id, relation_type, entity_id, created_at, updated_at)
SELECT r.id, title || ' -> ' || to_name, printf('%s' || char(10) || '%s' || char(10) || '->' || char(10) || '%s -> %s', to_name, title, title, to_name), '',
	title || '/' || replace(relation_type, '_', '-') || '/' || to_name, file_path, 'relation', 1, from_id, to_id, relation_type, from_id, created_at || '+00:00', updated_at || '+00:00'
FROM relation r JOIN entity e ON e.id = from_id;
`
