package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/httpserver"
	"loregraph/internal/owner"
	"loregraph/internal/secrets"
	"loregraph/internal/shell"
	"loregraph/tools"
)

func httpDefaults() httpserver.Options {
	return httpserver.Options{Listen: "127.0.0.1:3030", Toolsets: []string{"default"}, Rate: 10_000, Timeout: 2 * time.Minute, Idle: time.Hour}
}

func serveCommand(a *app) *cobra.Command {
	o, quiet, zone := httpDefaults(), false, ""
	cmd := &cobra.Command{
		Use: "serve [MEMORY]", Short: "Serve MCP, REST and the page over HTTP", GroupID: useGroup,
		Long: `Serve MCP at /mcp, REST under /api/v1 and the page at /.

Every client needs a token. The server makes one, keeps it in a private file
beside the memory, and prints that file's name. To choose your own, set
LOREGRAPH_TOKEN (reads and writes) or LOREGRAPH_READ_TOKEN (only reads); with
_FILE added, each names a file that holds the token.

With no memory named, it serves the default one alone. With --json the log is
JSON too.`,
		Example: `  loregraph serve work
  loregraph serve --listen 0.0.0.0:3030 --tls-cert cert.pem --tls-key key.pem --allow-ip 192.168.1.0/24`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: completeMemory,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(a.takeMemory(cmd, args), readTokens(&o)); err != nil {
				return err
			}
			if err := a.prepareHTTP(&o, quiet); err != nil {
				return err
			}
			if !caller.IsUnset(zone) {
				if err := caller.CheckZone(zone); err != nil {
					return fmt.Errorf("--timezone: %w", err)
				}
				o.Caller.TimeZone = zone
			}
			s, err := httpserver.Listen(a.hub, o)
			if err != nil {
				return err
			}
			a.warm(cmd.Context())
			err = a.reportAddress(cmd, s.URL(), s.TokenFile(), func(p *printer) {
				p.line("Serving %s at %s", a.hub.Location().Name, s.URL())
				p.line("MCP is at /mcp, the page at /, and the manual of the REST API at /api-docs.")
				printHowToConnect(p, s, o)
			})
			if err != nil {
				return err
			}
			return s.Serve(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Listen, "listen", o.Listen, "the address to listen on; port 0 takes any that is free")
	flags.StringSliceVar(&o.Toolsets, "tools", o.Toolsets, "the toolsets to offer at /mcp: "+strings.Join(tools.Sets(), ", "))
	flags.StringSliceVar(&o.AllowIPs, "allow-ip", nil, "answer only these addresses or ranges")
	flags.StringSliceVar(&o.AllowHosts, "allow-host", nil, "also answer to these host names")
	flags.StringVar(&o.TLSCert, "tls-cert", "", "serve HTTPS with this certificate (PEM)")
	flags.StringVar(&o.TLSKey, "tls-key", "", "the certificate's key (PEM)")
	flags.BoolVar(&o.NoToken, "no-token", false, "let every program and account of this machine in (loopback only)")
	flags.IntVar(&o.Rate, "rate", o.Rate, "the requests that one address may make in a second")
	flags.DurationVar(&o.Timeout, "timeout", o.Timeout, "the time allowed for reading a request, and for a call")
	flags.DurationVar(&o.Idle, "idle", o.Idle, "how long an unused MCP session is kept")
	flags.StringVar(&zone, "timezone", "", "read the clients' dates in this zone, such as Europe/Berlin (default: TZ, or the system's)")
	flags.BoolVar(&quiet, "quiet", false, "log only warnings and errors, not each request")
	a.reachFlags(cmd)
	return cmd
}

// printHowToConnect names the token's file, and never the token: a service's
// output goes to a log that other accounts may read. For the same reason, only
// a terminal gets a link that signs in.
func printHowToConnect(p *printer, s *httpserver.Server, o httpserver.Options) {
	file := s.TokenFile()
	switch {
	case o.NoToken:
		p.line("There is no token, so every account on this machine can use it.")
	case file == "":
		p.line("Clients send the header Authorization: Bearer TOKEN, and the page asks for the token.")
	default:
		p.line("The token is in %s", file)
		p.line("Clients send the header Authorization: Bearer TOKEN, and the page asks for the token. For example:")
		p.line(`  claude mcp add --transport http memory %s/mcp --header "Authorization: Bearer $(cat %s)"`, s.URL(), shell.Word(file))
		if term.IsTerminal(int(os.Stdout.Fd())) {
			p.line("This link opens the page, once: %s", s.SignInLink(false))
		}
	}
}

// prepareHTTP makes the hub, and fills in the options that come from shared flags.
func (a *app) prepareHTTP(o *httpserver.Options, quiet bool) (err error) {
	if a.client != "" {
		return fault.Invalid("--client would give every client one name. Each names itself, or sends the header X-MCP-Client")
	}
	logging := &slog.HandlerOptions{ReplaceAttr: secrets.RemoveFromLog}
	if quiet {
		logging.Level = slog.LevelWarn
	}
	o.Log = slog.New(slog.NewTextHandler(os.Stderr, logging))
	if a.json {
		o.Log = slog.New(slog.NewJSONHandler(os.Stderr, logging))
	}
	a.ignoresFolder = true
	o.Caller, err = a.caller()
	if err != nil {
		return err
	}
	a.hub, err = a.process.NewHub(owner.Options{Memory: a.memoryArgument(), Memories: a.memories, OnlyOwn: true, Log: o.Log})
	return err
}

func readTokens(o *httpserver.Options) error {
	var tokenErr, readTokenErr error
	o.Token, tokenErr = tokenFrom("LOREGRAPH_TOKEN")
	o.ReadToken, readTokenErr = tokenFrom("LOREGRAPH_READ_TOKEN")
	return cmp.Or(tokenErr, readTokenErr)
}

// tokenFrom reads a token from a variable, or from the file that its _FILE twin names.
func tokenFrom(variable string) (string, error) {
	token, file := strings.TrimSpace(os.Getenv(variable)), os.Getenv(variable+"_FILE")
	switch {
	case token != "" && caller.IsUnset(token):
		return "", fault.Invalid("%s holds a ${…} that was not expanded. Set it to the token itself", variable)
	case file == "":
		return token, nil
	case token != "":
		return "", fault.Invalid("both %s and %[1]s_FILE are set. Keep one", variable)
	}
	token, err := httpserver.ReadToken(file)
	if err != nil {
		return "", fault.Invalid("can't read %s_FILE (%v). Check the path", variable, err)
	}
	if token == "" {
		return "", fault.Invalid("%s is empty. Put the token in it; `openssl rand -hex 32` makes one", file)
	}
	return token, nil
}

// reportAddress says where a server is.
func (a *app) reportAddress(cmd *cobra.Command, url, tokenFile string, forPeople func(*printer)) error {
	where := struct {
		Memory    string `json:"memory"`
		URL       string `json:"url"`
		TokenFile string `json:"token_file,omitempty"`
	}{a.hub.Location().Name, url, tokenFile}
	return report(a, cmd, where, forPeople)
}
