package secrets

import (
	"regexp"
	"strconv"
	"strings"
)

// Chat is Text for something said in a chat. Nobody chose to store that, and people
// paste settings and commands into it, so it also takes short and plain passwords.
func (f *Filter) Chat(text string) string {
	if f == nil {
		return text
	}
	spans := joined(append(find(text), findInChat(text)...))
	for _, s := range spans {
		f.notePassword(text[s.start:s.end])
	}
	return f.replace(text, spans, false)
}

// chatPattern finds credentials in one kind of place. The first group that matches holds one.
type chatPattern struct {
	pattern func() *regexp.Regexp
	// hints are in lower case. They spare a line the pattern, unless it holds one of them.
	hints []string
	// accepts judges a value that is no stand-in. It is nil where nothing but a credential stands.
	accepts func(value string) bool
}

// The parts of the patterns.
const (
	passwordWord = `(?:pass(?:word|wd|phrase|code|wort)|\bpw|\bpwd|kennwort|mot de passe|contraseña|senha|wachtwoord|пароль|密码|パスワード)`
	// owner is as in "the password for the staging database".
	owner  = `(?: (?:for|of|to|on|für|de|del|do|от)(?: [^\s,:]+){1,4}?)?`
	isWord = `(?:(?:'s| (?:is|was|ist|lautet|est|es|é)(?: now| still| just)?| (?:changed|set|reset) to):? +|[是は] *)`
	quoted = `["“]([^"”\n]{3,80})["”]|'([^'\n]{3,80})'|\x60([^\x60\n]{3,80})\x60|\*\*([^*\n]{3,80})\*\*`
	// bare is a value with no quotes, less the punctuation that follows it.
	bare = `([!#-&(-_a-~]*[!#-&(+\-/-9=@-Z^_a-z~])`
	// secretName ends the name of a variable that holds a credential.
	secretName = `SECRET|_PASS|PASSWD|PASSPHRASE|_PWD|_PW|TOKEN|(?:API|ACCESS|APP|AUTH|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER|LICENSE)_?KEY`
	// argument is a value in a command line or a setting.
	argument = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'\x60]*[^\s"'\x60.,;)]))`
)

var passwordHints = []string{"passw", "passphrase", "passcode", "pw", "kennwort", "mot de passe", "contraseña", "senha", "wachtwoord", "пароль", "密码", "パスワード"}

var chatPatterns = []chatPattern{
	// My password is tulip42. I changed the password to "tulip42". Log in with password tulip42.
	{lazyPattern(`(?i)` + passwordWord + `(?:` + owner + isWord + `| to | )(?:` + quoted + `|` + bare + `)`), passwordHints, looksLikePassword},
	// Password: tulip42, in a note, in YAML or in code.
	{
		lazyPattern(`(?i)(?:` + passwordWord + `|_pass|(?:^\s*|[,/{] ?|user\S* \S+ |\b(?:wi-?fi|admin|root|db) )(?-i:[Pp]ass))` + owner + `["'*]* *[:=：]\** *(?:` + quoted + `|` + bare + `)`),
		append([]string{"pass:", "pass=", "pass =", `pass"`}, passwordHints...), looksLikePassword,
	},
	// My password is swordfish. Only the end of the sentence tells it from "my password is too short".
	{
		lazyPattern(`(?i)\b(?:my|our|wi-?fi|admin|root) (?:\w+ )?pass(?:word|phrase)` + owner + ` is:? (?:` + quoted + `|(\pL{5,})(?:[.,!;]|\s*$))`),
		passwordHints, not(isAdjective),
	},
	{lazyPattern(`(?:\bPIN|(?i:\bmy pin|passcode))(?: code)?` + owner + `(?: is|:) (\d{4,8})\b`), []string{"pin ", "pin:", "passcode"}, nil},
	// Use tulip42 as the password.
	{lazyPattern(`(?i)(?:^| )(?:` + quoted + `|` + bare + `) (?:as|is) (?:the|my|our) (?:\w+ )?pass(?:word|phrase)\b(?:$|[^ ]| (?:for|to|of|and|on)\b)`), passwordHints, looksLikePassword},
	// <password>tulip42</password>
	{lazyPattern(`(?i)<[\w.-]*(?:password|passphrase|secret|api-?key)>([^<\s]+)</`), []string{"password>", "phrase>", "secret>", "key>"}, not(isSetting)},
	// Login: ana / tulip42. Log in with ana / tulip42.
	{lazyPattern(`(?i)\b(?:log ?in|credentials|creds)(?::| with| as| is| are) [\w.@-]+ / ` + bare), []string{"login", "log in", "cred"}, looksLikePassword},
	// A wallet's twelve words or more, and a payment card.
	{lazyPattern(`(?i:(?:recovery|seed) phrase)(?: is:?|:) "?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b`), []string{" phrase"}, nil},
	{lazyPattern(`(?:^|[^\w-])([3-6]\d{3}(?:[ -]\d{4}){3})(?:$|[^\w-])|(?i:\bcv[vc]):? (\d{3,4})\b`), []string{"card", "visa", "cvv", "cvc"}, nil},
	// A line of a .env file.
	{
		lazyPattern(`\b[A-Z0-9_]*(?:` + secretName + `)=` + argument),
		[]string{"secret=", "pass=", "passwd=", "phrase=", "pwd=", "pw=", "token=", "key="}, not(isSetting),
	},
	// The same in YAML, JSON, code, a header or an address, where names and types stand in that place too.
	{
		lazyPattern(`(?i)(?:secret(?:[_-]?key)?|api[ _-]?key|(?:access|auth|api|refresh|private)[ _-]?token|[?&](?:token|sig|signature|x-amz-signature))` +
			`(?:["']? *[:=]| is) *["'\x60]?([\w+/%~!@#$^*.=-]{7,}[\w=!])(?:[\s"'\x60&,;)]|\.?$|\. )`),
		[]string{"secret", "api key", "api_key", "api-key", "apikey", "token", "sig=", "signature="}, looksLikePassword,
	},
	{
		lazyPattern(`(?i)authorization["']?: *["']?(?:basic|bearer|token) ([\w+/.~-]{7,}[\w+/]=*)`),
		[]string{"authorization"}, not(isPlainWord),
	},
	{lazyPattern(`(?i)(?:\bcookie: | -b ["']|--cookie ["']?)([\w.-]+=[^"'\n\x60]{12,})`), []string{"cookie", " -b "}, hasDigit},
	// Command lines. The options of curl often have lines of their own.
	{
		lazyPattern(`(?:\bcurl\b.*?|^\s*)\s(?:-u ?|--user[ =])["']?[\w.@-]+:([^\s"'\x60]+)`),
		[]string{" -u", "--user"}, not(isGroupID),
	},
	{
		lazyPattern(`--(?:[a-z]+-)*(?:password|passwd|pass|token|secret|api-key)(?:=|\s)` + argument),
		[]string{"-pass", "-token", "-secret", "-api-key"}, looksLikePassword,
	},
	{
		lazyPattern(`(?:\b(?:mysql|mariadb)\w* (?:\S+ ){0,8}?-p|\bsshpass -p ?|\bredis-cli (?:\S+ ){0,8}?-a |\bdocker login (?:\S+ ){0,4}?-p )` + argument),
		[]string{"mysql", "mariadb", "sshpass", "redis-cli", "docker login"}, nil,
	},
	{lazyPattern(`(?i:identified by|with (?:encrypted )?password) '([^'\n]+)'`), []string{"identified by", "password '"}, nil},
}

// twoLinePatterns are for a value that stands on a later line than its name. They read the whole text.
var twoLinePatterns = []chatPattern{
	// A variable in Kubernetes.
	{lazyPattern(`name: *["']?[A-Z0-9_]*(?:PASSWORD|` + secretName + `)["']?\s+value: *` + argument), []string{"value:"}, not(isSetting)},
	// "The password is:", and then a line with nothing else, perhaps in a block of code.
	{
		lazyPattern(`(?im)` + passwordWord + owner + `(?: is)?:[ \r]*\n\s*(?:\x60{3}\w*\s+)?(?:` + quoted + `|([^\s"'\x60:=]+))[ \r]*$`),
		passwordHints, looksLikePassword,
	},
}

var (
	// example matches what manuals and tests have in place of a credential.
	example = lazyPattern(`x{5}|X{5}|\.\.\.|(?i)(?:^|[ _.-])(?:your|example|placeholder|dummy|xxx+)(?:$|[ _.-])|` +
		`^(?:your|example|dummy|my|new|old|test|fake|mock|some|valid|invalid|wrong|secure|strong|[_-])*(?:password|pass|secret|token|(?:api)?[_-]?key)[_-]?(?:key|here|\d)?$`)
	// code matches a call, a field, a path, a type, and the name of a method of hashing or encoding.
	code = lazyPattern(`^[\w.$]*[(\[{<]|^[A-Za-z_$]\w*(?:[?!]?\.[A-Za-z_]\w*)+!?$|^[~.]*/|/\w+\.[a-z]{2,4}$|://|` +
		`(?i:^(?:sha|md|argon|pbkdf|base|utf|aes|rsa|hs|oauth)-?\d[\w-]{0,12}$)|^\d+\+?(?:-\w+)+$`)
	// adjective matches what people say of a password, rather than the password.
	adjective = lazyPattern(`(?i)(?:ed|ing|ly|ble|ful|less|ous|ive|en|ent|rect|ure)$|^(?:wrong|right|empty|blank|short|strong|valid|invalid|private|unknown|` +
		`simple|complex|random|unique|unsafe|there|below|above|ready|public|false|unset|temporary|stale|longer|optional|elsewhere|somewhere)$`)
)

// looksLikePassword tells "tulip42" and "s3cr!t" from a word, a number, a name in code or a short count.
func looksLikePassword(value string) bool {
	const shortest = 6
	hasSymbol := strings.ContainsAny(strings.TrimRight(value, "!"), "!@#$%^&*")
	return len(value) >= shortest && (hasDigit(value) || hasSymbol) && !strings.Contains(value, " ") && !code().MatchString(value)
}

func not(test func(string) bool) func(string) bool {
	return func(value string) bool { return !test(value) }
}

func isAdjective(value string) bool { return adjective().MatchString(value) }

// isSetting knows what a variable with such a name holds when it is no credential: a switch, a count or a path.
func isSetting(value string) bool {
	const shortest = 6
	return len(value) < shortest || code().MatchString(value)
}

// isPlainWord is true of "token", "Token" and "TOKEN".
func isPlainWord(value string) bool {
	return !hasDigit(value) && (!hasDigitOrCapital(value[1:]) || strings.ToUpper(value) == value)
}

// isGroupID knows the second half of docker's "-u 1000:1000".
func isGroupID(value string) bool {
	_, err := strconv.ParseUint(value, 10, 16)
	return err == nil
}

func findInChat(text string) []span {
	spans := appendAll(nil, twoLinePatterns, text, 0)
	offset := 0
	for line := range strings.Lines(text) {
		spans = appendAll(spans, chatPatterns, line, offset)
		offset += len(line)
	}
	return spans
}

// appendAll adds the credentials in a part of a text, which starts at the offset.
func appendAll(spans []span, patterns []chatPattern, part string, offset int) []span {
	lower := strings.ToLower(part)
	for _, p := range patterns {
		if containsAny(lower, p.hints) {
			spans = p.appendMatches(spans, part, offset)
		}
	}
	return spans
}

func (p chatPattern) appendMatches(spans []span, line string, offset int) []span {
	for _, match := range p.pattern().FindAllStringSubmatchIndex(line, -1) {
		at := firstGroup(match, 1)
		value := line[at.start:at.end]
		isHarmless := standIn().MatchString(value) || example().MatchString(value) || passwordHash().MatchString(value)
		if !isHarmless && (p.accepts == nil || p.accepts(value)) {
			spans = append(spans, span{offset + at.start, offset + at.end})
		}
	}
	return spans
}
