package secrets

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatPeoplePasteIntoChats(t *testing.T) {
	g := newGenerator()
	for frame, secret := range map[string]string{
		"my password is %s":                                          "hunter2",
		"The Wi-Fi password is %s.":                                  "tulip42",
		"The password for the staging database is %s, try again":     "Tr0ub4dor&3",
		"My bank password is %s.":                                    "swordfish",
		`my passphrase is "%s"`:                                      "correct horse battery staple",
		"I changed the password to `%s`":                             "Winter2025!",
		"log in as ana with password %s and look":                    "s3cr!t",
		"user: ana\npassword: %s\n":                                  "tulip42",
		"**Password:** %s":                                           "p@ssWord",
		"user ana, pw %s":                                            "tulip42",
		"Mein Passwort ist %s.":                                      "Sommer2025",
		"我的密码是%s，请登录":                                                "abc12345",
		"My PIN is %s.":                                              "4821",
		`{"user": "ana", "password": "%s"}`:                          "tulip42",
		"  POSTGRES_PASSWORD: %s":                                    "tulip42",
		"db_password = '%s'":                                         "tulip42",
		"machine example.com login ana password %s":                  "tulip42",
		"PORT=3000\nDB_PASS=%s\nDEBUG=true":                          "swordfish",
		"JWT_SECRET=%s # rotate":                                     "keyboardcat",
		`export SESSION_SECRET="%s"`:                                 "keyboard cat",
		"APP_KEY=%s":                                                 "base64:" + g.of(base62, 43) + "=",
		"TWILIO_AUTH_TOKEN=%s":                                       g.of(hex, 32),
		"SERVICE_TOKEN=%s":                                           g.uuid(),
		"client_secret: %s":                                          "abc123def456",
		"the api key is %s.":                                         "abc123def456",
		"curl -u admin:%s https://example.com":                       "swordfish",
		"curl https://example.com \\\n  --user 'ana@example.com:%s'": "tulip42",
		"curl -H 'Authorization: Basic %s' example.com":              "YW5hOnR1bGlw",
		`curl -H "X-Api-Key: %s" example.com`:                        "abc123def456",
		"curl -H 'Cookie: %s' example.com":                           "theme=dark; sid=" + g.of(hex, 32),
		"https://example.com/feed?token=%s&page=2":                   g.of(hex, 32),
		"mysql -u root -p%s shop":                                    "swordfish",
		"sshpass -p '%s' ssh ana@example.com":                        "sword fish",
		"redis-cli -h cache -a %s ping":                              "swordfish",
		"mongosh --username ana --password %s":                       "tulip42",
		"so my password is %s":                                       "Yourk1ng!",
		"GITEA_TOKEN=%s":                                             "k3xXxq9Dummy7Lw2",
		"wifi pass: %s":                                              "tulip42",
		"login: ana / %s":                                            "Tr0ub4dor&3",
		"my card is %s, until 12/28":                                 "4111 1111 1111 1111",
		"exp 12/28 cvv %s":                                           "123",
		"My recovery phrase is %s.":                                  "apple river stone cloud tiger lemon paper night glass horse amber field",
		"- name: DB_PASSWORD\n  value: %s\n":                         "Okapi6120",
		"<password>%s</password> in settings.xml":                    "Stoat6671",
		"the password is:\n\n%s":                                     "Crane9043",
		"Use `%s` as the password":                                   "Dingo4418",
		"login with nadia / %s on staging":                           "Sommer2026",
		"CREATE USER ana WITH PASSWORD '%s';":                        "swordfish",
	} {
		want := fmt.Sprintf(frame, Placeholder)
		for _, text := range []string{fmt.Sprintf(frame, secret), want} {
			if got := new(Filter).Chat(text); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestTalkOfPasswordsStays(t *testing.T) {
	for _, text := range []string{
		"My password is wrong. My password is too short, and our password is expired.",
		"The password is in the vault. The password is 12 characters long. The password is SHA-256 hashed.",
		"The password is bcrypt-hashed, and the password reset takes 300ms. Add a password to config/app2.yaml",
		"password: string; password = request.form['password1']; password: user1.password, password: z.string().min(8)",
		"password: ${DB_PASSWORD}, password: <your password>, password = os.getenv('PW1')",
		"All tests pass: 120/120. First pass: 2025-03-01. PASS: TestLogin2",
		"API_KEY=your-api-key-here\nJWT_SECRET=$JWT_SECRET\nUSE_TOKEN=false\nMAX_TOKEN=4096\nPRIVATE_KEY=./keys/id.pem\nSORT_KEY=created_at",
		"api_key = settings.api_key2, secret: process.env.S3_SECRET",
		"Authorization: Bearer $TOKEN, or Authorization: Bearer <token>, or Authorization: Basic authentication",
		"docker run -u 1000:1000 -p 80:80 app && mysql -u root -p shop && mkdir -p a/b && git push -u origin a:b",
		"docker login --password-stdin, and the --password option",
		"API_KEY=sk-xxx\nAPP_SECRET=YOUR_SECRET\nDB_PASS=yourpassword\nAUTH_TOKEN=abcxxxxxxxx\nJWT_SECRET=dummy-value",
		"login: GET / returns 302. A seed phrase is a list of words that gives you back a wallet if it is ever lost.",
		"The card has the id 550e8400-4111-1111-1111-1111-446655440000, and sales for 2021 2022 2023 2024.",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db2\npassword:\n  minLength12: true\n<password>${env.PW}</password>",
		"Use argon2id as the password hash, and input2 is the password field.",
		"Connect the LED to pin 13. The pin is 1000 mm long.",
	} {
		if got := new(Filter).Chat(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAPasswordIsKnownAgain(t *testing.T) {
	var f Filter
	f.Chat("my password is hunter2x\nDB_PASS=postgres")
	if got := RemoveKnown("I gave postgres 'hunter2x', not hunter3x", f.Fingerprints()); got != "I gave postgres '[secret removed]', not hunter3x" {
		t.Errorf("the reply became %q", got)
	}
}

func BenchmarkChat(b *testing.B) {
	for name, line := range map[string]string{"lines": "The key point is that the tests pass.\n", "one line": "curl mysql -a -u password for the key -- "} {
		text := strings.Repeat(line, 100_000/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				new(Filter).Chat(text)
			}
		})
	}
}
