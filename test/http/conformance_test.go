package http_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// requiredScenarios are the conformance suite's scenarios that must pass.
var requiredScenarios = []string{
	"server-initialize", "server-session-lifecycle", "server-stateless", "server-sse-multiple-streams",
	"ping", "logging-set-level", "tools-list", "resources-list", "prompts-list", "sep-2164-resource-not-found",
	"caching", "http-header-validation", "dns-rebinding-protection", "input-required-result-unsupported-methods",
}

// excusedScenarios are patterns of the scenarios that do not apply to Loregraph.
var excusedScenarios = []string{
	// These call the suite's own sample tools, prompts and resources by name.
	"tools-call-*", "json-schema-2020-12", "elicitation-*", "prompts-get-*",
	"resources-read-*", "resources-templates-read", "input-required-result-*",
	// Subscriptions and completion are not offered.
	"resources-subscribe", "resources-unsubscribe", "completion-complete",
	// Streams cannot be resumed.
	"server-sse-polling",
	// No tool mirrors an argument in a header.
	"http-custom-header-server-validation",
	// These extensions are not offered.
	"tasks-*", "sep-2640-skills-*",
}

func excused(scenario string) bool {
	return slices.ContainsFunc(excusedScenarios, func(pattern string) bool {
		matches, _ := path.Match(pattern, scenario) // the patterns are well formed
		return matches
	})
}

func TestConformance(t *testing.T) {
	program := harness.Tool(t, "conformance")
	s := serve(harness.NewUser(t), "--quiet")
	passed := map[string]bool{}
	folderName := regexp.MustCompile(`^server-(.+)-\d{4}-\d\d-\d\dT`)
	for _, version := range []string{withSessions, sessionless} {
		results := t.TempDir()
		// It exits with 1 because of the scenarios that do not apply, so its files are judged instead.
		out, _ := exec.Command(program, "server", "--url", s.url+"/mcp", "--suite", "all", "--spec-version", version, "-o", results).CombinedOutput()
		files, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
		if len(files) == 0 {
			t.Fatalf("no results for %s:\n%.2000s", version, out)
		}
		for _, file := range files {
			name := folderName.FindStringSubmatch(filepath.Base(filepath.Dir(file)))[1]
			if !slices.Contains(requiredScenarios, name) {
				if !excused(name) {
					t.Errorf("the scenario %s is neither required nor excused", name)
				}
				continue
			}
			checks, err := os.ReadFile(file)
			must(t, err)
			for _, check := range gjson.ParseBytes(checks).Array() {
				status, message := check.Get("status").Str, check.Get("errorMessage").Str
				passed[name] = passed[name] || status == "SUCCESS"
				if (status == "FAILURE" || status == "WARNING") && !strings.Contains(message, "does not list the diagnostic tool") {
					t.Errorf("%s at %s: %s: %s", name, version, check.Get("id"), message)
				}
			}
		}
	}
	for _, name := range requiredScenarios {
		if !passed[name] {
			t.Errorf("no check of %s passed", name)
		}
	}
}

func TestSchemathesis(t *testing.T) {
	program := harness.Tool(t, "schemathesis")
	u := userWithTokens(t)
	s := serve(u, "--quiet", "--tools", "all,compat").as(writeToken)
	seed(s)
	// Generated ids are often these, which lets calls get past not_found.
	s.expect(200, "POST /api/v1/tools/batch", `{"ops":[{"tool":"add_node","args":{"id":"0","type":"note"}},{"tool":"add_node","args":{"id":"00","type":"note"}},
		{"tool":"add_edge","args":{"id":"0","type":"relates_to","source_id":"0","target_id":"00"}}]}`)
	common := []string{
		"run", s.url + "/openapi.json", "--seed", "1", "--max-examples", "8", "--no-shrink", "--generation-database", "none", "--no-color",
		"--suppress-health-check", "all", "--warnings", "off", "--header", "Authorization: Bearer " + writeToken,
		"--checks", "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance,unsupported_method,allow_header_conformance",
	}
	run := func(filter ...string) {
		cmd := exec.Command(program, slices.Concat(common, filter)...)
		cmd.Dir = u.Dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
	// Wrong tokens at /session lock the address out, so that route comes last. The event stream never ends.
	run("--exclude-path-regex", "/(events|session)$")
	if strings.Contains(s.expect(200, "GET /metrics", "").body, `status="429"`) {
		t.Error("the run was locked out, so it proves little")
	}
	run("--include-path", "/api/v1/session")
}
