package secrets

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"loregraph/internal/rawjson"
)

const (
	base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	hex    = "0123456789abcdef"
)

// generator makes up tokens, so that no file of the project holds one for a scanner to find.
type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(1, 2))} }

func (g generator) of(alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(out)
}

func (g generator) uuid() string {
	return strings.Join([]string{g.of(hex, 8), g.of(hex, 4), g.of(hex, 4), g.of(hex, 4), g.of(hex, 12)}, "-")
}

func (g generator) privateKey(lineBreak string) string {
	lines := []string{"-----BEGIN RSA " + "PRIVATE KEY-----", g.of(base62+"+/", 64), g.of(base62+"+/", 64), "Qw==", "-----END RSA " + "PRIVATE KEY-----"}
	return strings.Join(lines, lineBreak)
}

func wantRemoved(t *testing.T, frame, secret string) {
	t.Helper()
	want := fmt.Sprintf(frame, Placeholder)
	if got := Remove(fmt.Sprintf(frame, secret)); got != want {
		t.Errorf("with %q\n got %q\nwant %q", secret, got, want)
	}
	if got := Remove(want); got != want {
		t.Errorf("a second pass made %q of %q", got, want)
	}
}

func TestTokensAreRemovedWhereverTheyStand(t *testing.T) {
	g := newGenerator()
	frames := []string{
		"%s", "The deploy uses %s.", "(%s)", "Use %s, then log in", "`%s`", `{"value": "%s"}`, "令牌是%s。",
		"export X=%s\n", "https://example.com/hook?t=%s&a=1", `line\n%s\nline`, "**%s**",
	}
	for range 20 {
		for _, token := range []string{
			"ghp_" + g.of(base62, 36),
			"ghp_" + strings.Repeat("a", 36),
			"ghs_" + g.of(base62, 40),
			"github_pat_" + g.of(base62, 22) + "_" + g.of(base62, 59),
			"glpat-" + g.of(base62, 20),
			"AKIA" + "Q3EGRZ7UX4NWB2KD",
			"AIza" + g.of(base62, 35),
			"sk-ant-api03-" + g.of(base62, 93) + "AA",
			"sk-ant-oat01-" + g.of(base62, 60),
			"sk-proj-" + g.of(base62, 48),
			"sk_live_" + g.of(base62, 24),
			"xoxb-" + g.of("123456789", 12) + "-" + g.of("123456789", 12) + "-" + g.of(base62, 24),
			"whsec_" + g.of(base62, 32),
			"GOCSPX-" + "a1B2-c3D4_e5F6" + g.of(base62, 14),
			"npm_" + g.of(base62, 36),
			"hf_" + g.of(base62[:52], 34),
			"eyJ" + g.of(base62, 30) + ".eyJ" + g.of(base62, 60) + "." + g.of(base62, 43),
			g.privateKey("\n"), g.privateKey("\r\n"), g.privateKey(" "), g.privateKey(`\n`), g.privateKey("\n> "),
		} {
			for _, frame := range frames {
				wantRemoved(t, frame, token)
			}
		}
	}
}

func TestANameOrAPlaceGivesASecretAway(t *testing.T) {
	g := newGenerator()
	for frame, secret := range map[string]string{
		"postgres://app:%s@db.example.com/shop":                "hunter2",
		"See mysql://root:%s@10.0.0.5:3306, or ask a@b.org.":   "p@ss/w0rd",
		"redis://:%s@cache":                                    "correcthorse",
		"smtp://ana@example.com:%s@mail.example.com":           "Tr0ub4dor&3",
		"https://ana:%s@example.com/@ana":                      "123456",
		"jdbc:postgresql://db/shop?user=app&password=%s&ssl=1": "hunter2",
		"Server=db;User Id=sa;Password=%s;":                    "Hunter!2",
		"Run it with PGPASSWORD=%s.":                           "hunter2",
		`DB_PASSWORD="%s"`:                                     "two words",
		"export SMTP_PASSWORD='%s'":                            "Tr0ub4dor&3",
		"host=db user=app password=%s sslmode=require":         "hunter2",
		`{"password":"%s"}`:                                    "Xk9#mQ2$vL!p7&Zr4*Tn8w",
		"POSTGRES_PASSWORD: %s\n":                              "Xk9#mQ2$vL!p7&Zr4*Tn8w",
		"DB_PASSWORD=%s":                                       "Xk9mQ2&Zr4Tn8wLp",
		"MISTRAL_KEY=%s":                                       g.of(base62, 32),
		"ENV API_KEY %s":                                       g.of(base62, 32),
		"<password>%s</password>":                              g.of(base62, 24),
		"- name: API_KEY\n  value: %s":                         g.of(base62, 32),
		`os.environ["API_KEY"] = "%s"`:                         g.of(base62, 32),
		`api_key: str = "%s"`:                                  g.of(base62, 32),
		`{\"api_key\": \"%s\"}`:                                g.of(base62, 32),
		"curl -u admin:%s example.com":                         g.of(base62, 24),
		"Authorization: Token %s":                              g.of(base62, 32),
		"https://%s@example.com/a.git":                         g.of(base62, 32),
		"app:%s@tcp(db:3306)/shop":                             "hunter2",
		"| API key | %s |":                                     g.of(base62, 32),
		"API key:\n```\n%s\n```":                               g.of(base62, 32),
		"Der API-Schlüssel ist %s":                             g.of(base62, 32),
		"API密钥：%s":                                             g.of(base62, 32),
		"In italics: _%s":                                      "sk-proj-" + g.of(base62, 48),
		"grpc://localhost:12345;user=m;password=%s":            "p@55w0RD",
		"aws_secret_access_key = %s":                           g.of(base62, 15) + "/" + g.of(base62, 24),
		"The API key for billing is %s.":                       g.of(hex, 32),
		"curl -H 'Authorization: Bearer %s' example.com":       g.of(base62, 32),
		"DATADOG_TOKEN=%s":                                     g.of(hex, 40),
		"HEROKU_API_KEY: \"%s\"":                               g.uuid(),
		"It began\n%s\nand the rest is lost.":                  "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + g.of(base62, 70),
	} {
		wantRemoved(t, frame, secret)
	}
}

func TestPasswordsInTables(t *testing.T) {
	for _, frame := range []string{
		"| password | %s |", "|Password|%s|\r\n", "| **DB password:** | `%s` | ask Ana |", "Name | Value\npassword | %s\n", "Password\t%s",
		"| Site | Password | User |\n|-|-|-|\n| Mail | | ana |\n| Bank | %s | ana |\n", "Site\tPassword\nBank\t%s",
		"Name Value\npassword %s\nport 22", "- **Wi-Fi password:** %s", "Password: `%s`",
	} {
		for _, password := range []string{"Tn4Kc8Ws3Rb6Yd", "Xk9#mQ2$vL!p7&Zr"} {
			wantRemoved(t, frame, password)
		}
	}
	wantRemoved(t, "| Service | API key |\n|-|-|\n| Mail | %s |", newGenerator().of(base62, 32))
}

func TestOrdinaryTextStays(t *testing.T) {
	g := newGenerator()
	texts := []string{
		"Dropbox: synchronization is slow. LinkedIn: anaruiz1987abc",
		"Discord channel: 123456789012345678",
		"postgres://user:password@localhost/db, postgres://app:${DB_PASSWORD}@db and redis://:<password>@cache",
		"http://localhost:5173/@vite/client and https://mastodon.example/@ana and ssh://git@example.com:22/a.git",
		"Write to mailto:ana@example.com, or see http://localhost:3000,bob@example.com",
		"Keys begin with -----BEGIN " + "PRIVATE KEY----- and, after many lines that nobody should ever paste into a chat, end with -----END PRIVATE KEY-----.",
		"token = config.getOAuth2TokenFor3rdParty(user); api_key = process.env.OPENAI_API_KEY_V2",
		"We use sk-learn-compatible-estimators-everywhere, and s.getAuthenticationHandler is slow",
		"STRIPE_KEY=sk_test_yourkeygoeshere and POSTGRES_PASSWORD=$PASSWORD",
		"connect(host=host, user=name, password=hashed)",
		"Get a token OAuth2AuthorizationCodeGrant, then object_key=users/42/3f2a9c1d7e8b4a60.png",
		"password = request.form['password1'], password: z.string().min(8), pass: utf8Encoding2Handler",
		"| password | varchar(255) |\n| password | required_if_basic_auth |\n| Password | ${DB_PASSWORD_V2} |",
		"| Result | Commit |\n|-|-|\n| PASS | 3f2a9c1d7e8b |\n\nFix the password 3f2a9c1d7e8b",
		"| Password changed | Id |\n|-|-|\n| 2024-01-15T10:00Z | Tn4Kc8Ws3Rb6Yd |",
		"| User | Password |\n\n| Video | Tn4Kc8Ws3Rb6Yd |",
		"The password is in the team's vault. The token is valid for an hour.",
		"https://zoom.example/j/123456789?pwd=" + g.of(base62, 32),
		"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + g.of(base62, 43),
	}
	for range 200 {
		commit, checksum := g.of(hex, 40), g.of(hex, 64)
		texts = append(texts,
			"Fixed in "+commit+".", "sourcegraph/"+commit, "Datadog fix: "+commit, "The Sentry release is "+commit,
			"cache key: "+checksum, "sha256:"+checksum, strings.ToUpper(checksum), "page token: "+g.of(hex, 32), "TASK"+g.of(hex, 32),
			"Heroku app id: "+g.uuid(), "idempotency_key="+g.uuid(), "token "+g.uuid(), "It was no secret "+commit, "cache_key: "+checksum, "password: $2b$12$"+g.of(base62, 53), "task-sk-"+g.uuid(),
			"h1:"+g.of(base62+"+/", 43)+"=", "integrity sha512-"+g.of(base62+"+/", 86)+"==",
			"https://docs.example.com/document/d/"+g.of(base62, 44)+"/edit")
	}
	image := make([]byte, 200_000)
	for i := range image {
		image[i] = []byte{0, 0, 0, 0x10, 0xff, 0xfc, 0x40, byte(g.IntN(256))}[g.IntN(8)]
	}
	texts = append(texts, "![](data:image/png;base64,"+base64.StdEncoding.EncodeToString(image)+")")
	for _, text := range texts {
		if got := Remove(text); got != text {
			at := strings.Index(got, Placeholder)
			t.Errorf("%.120q was taken for a credential, in %.60q", text[at:], text)
		}
	}
}

func TestJSONIsCleanedInItsKeysAndByItsKeys(t *testing.T) {
	g := newGenerator()
	token, random := "ghp_"+g.of(base62, 36), g.of(base62, 32)
	const shape = `{"a":[1.50,{"b":"x\n%s"}],"%s":true,"api_key":"%s","id":"%s","token":["%[4]s"]}`
	var filter Filter
	got := filter.JSON(rawjson.Value(fmt.Sprintf(shape, token, token, random, random)))
	if want := fmt.Sprintf(shape, Placeholder, Placeholder, Placeholder, random); string(got) != want || filter.Removed() != 3 {
		t.Errorf("removed %d\n got %s\nwant %s", filter.Removed(), got, want)
	}
}

func TestKeysThatBecomeEqualKeepTheirValues(t *testing.T) {
	g := newGenerator()
	got := new(Filter).JSON(rawjson.Value(fmt.Sprintf(`{"ghp_%s":1,"ghp_%s":2,"[secret removed]~2":3}`, g.of(base62, 36), g.of(base62, 36))))
	if want := `{"[secret removed]":1,"[secret removed]~3":2,"[secret removed]~2":3}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	got := new(Filter).Lines("a\n" + newGenerator().privateKey("\n") + "\nb")
	if want := "a\n" + Placeholder + "\n\n\n\n\nb"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// An upgrade of the rule set may reword the parts of its patterns that rules replaces.
func TestTheRuleSetIsUnderstood(t *testing.T) {
	named, ended := 0, 0
	for _, r := range rules() {
		r.allows("")
		if r.needsName {
			named++
		}
		if strings.HasSuffix(r.pattern().String(), `(?:\W|$)`) {
			ended++
		}
		if len(r.Keywords) == 0 {
			t.Errorf("the rule %s has no keywords, so it would never be tried", r.ID)
		}
	}
	if len(rules()) < 200 || named < 80 || ended < 120 {
		t.Errorf("of %d rules, %d need a name and %d take any end of a word", len(rules()), named, ended)
	}
}

func BenchmarkRemove(b *testing.B) {
	g := newGenerator()
	for name, line := range map[string]string{
		"prose":  "Ana decided that the key point of the release is the new search.\n",
		"code":   "const apiKey = await fetch('https://api.example.com/v1/tokens/" + g.uuid() + "');\n",
		"tokens": "token=ghp_" + g.of(base62, 36) + " ",
	} {
		text := strings.Repeat(line, 100_000/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Remove(text)
			}
		})
	}
}
