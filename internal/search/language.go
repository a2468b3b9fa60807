package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"

	"loregraph/internal/lists"
)

// Terms returns the words of text that carry its meaning, folded and stemmed,
// in order. Stop words are dropped, and "not" is one.
func Terms(text string) []string {
	var words []string
	var votes languageVotes
	tokenize(plain(text), func(token string, _ shape) {
		word := strings.ToLower(token)
		words = append(words, word)
		votes.add(stopsIn(word))
	})
	stops := votes.winner().set() | inEnglish
	words = slices.DeleteFunc(words, func(word string) bool { return stopsIn(word)&stops != 0 })
	return lists.Map(words, stem)
}

// stem picks a stemmer by script alone, so a word has one stem wherever it stands.
func stem(word string) string {
	if base, ok := irregular[word]; ok {
		word = base
	}
	switch first, _ := utf8.DecodeRuneInString(word); {
	case unicode.Is(unicode.Latin, first):
		return snowball(english.Stem, word)
	case unicode.Is(unicode.Cyrillic, first):
		return snowball(russian.Stem, word)
	case unicode.Is(unicode.Arabic, first):
		return snowball(arabic.Stem, word)
	case unicode.Is(unicode.Tamil, first):
		return snowball(tamil.Stem, word)
	}
	return word
}

func snowball(stemmer func(*snowballstem.Env) bool, word string) string {
	if len(word) > longestWord || strings.ContainsAny(word, "0123456789") {
		return word
	}
	env := snowballstem.NewEnv(word)
	stemmer(env)
	if env.Current() == "" {
		return word
	}
	return env.Current()
}

// language is a place in languages. A text that its stop words show to be in
// another language than English is indexed under that language's stems too.
type language uint8

// languageSet has one bit for each language.
type languageSet uint16

const inEnglish languageSet = 1

func (l language) set() languageSet { return 1 << l }

// languages holds the words of each language in their folded form.
var languages = [...]struct {
	stemmer    func(*snowballstem.Env) bool // nil where stem does the job, or there is none
	self, ours map[string]bool              // "I" and "my"; "our"
	stops      map[string]bool
}{
	{nil, setOf("i me my mine myself im"), setOf("our"), stopWords},
	{german.Stem, setOf("ich mich mir mein meine meinen meinem meiner meines"), setOf("unser unsere unseren unserem unserer"),
		setOf(`der die das den dem des ein eine einen einem einer und oder aber ist sind war
		waren hat haben habe bin wird werden wurde ich du er sie es wir ihr nicht mit von zu zum zur im in am an auf
		fur aus bei nach uber was wer wie wo wann warum welche welcher welches welchen sich auch dass mein meine`)},
	{spanish.Stem, setOf("yo me mi mis"), setOf("nuestro nuestra nuestros nuestras"),
		setOf(`el la los las un una unos unas y o pero es son era fue esta estan ha han de del
		a al en con por para que quien cual cuanto como donde cuando no se su sus mi me lo le yo muy sobre`)},
	{french.Stem, setOf("je j moi me m mon ma mes"), setOf("notre nos"),
		setOf(`le la les l un une des du de d et ou mais est sont etait a ai ont je j tu il elle
		on nous vous ils elles ne n pas dans sur avec pour par au aux en que qu qui quoi quel quelle quels quelles quand
		combien comment ce c cette ces se s son sa ses mon ma mes`)},
	{italian.Stem, setOf("io mi mio mia miei mie"), setOf("nostro nostra nostri nostre"),
		setOf(`il lo la i gli le l un una e o ma sono era ho ha hanno di del della dei delle a al
		alla da in nel nella con per su che chi cosa qual quale quanto come dove quando non si mi suo sua`)},
	{portuguese.Stem, setOf("eu me meu minha meus minhas"), setOf("nosso nossa nossos nossas"),
		setOf(`o a os as um uma e ou mas sao era foi esta tem de do da dos das em no na nos
		nas com por para que quem qual quanto como onde quando nao se seu sua meu minha eu ele ela`)},
	{dutch.Stem, setOf("ik me mij mijn"), setOf("ons onze"),
		setOf(`de het een en of maar is zijn was heb heeft hebben wordt ik je hij zij we wij niet met
		van naar in op voor uit bij over wat wie hoe waar wanneer welke dat die dit ook mijn`)},
	{swedish.Stem, setOf("jag mig min mitt mina"), setOf("vart vara"),
		setOf(`en ett den det och eller men ar var har hade jag du han hon vi de inte med av
		till i pa for fran om vad vem hur nar att som`)},
	{nil, setOf("я меня мне мой моя мое мои моего моей моих мій моє"), setOf("наш наша наше наши"),
		setOf(`и в во на с со к по у о об от до из за для не но а или что кто как где когда почему это сколько
		я ты он она мы вы они его ее их был была было были ли же бы какой какая какие що хто як де коли який яка`)},
	{nil, setOf("ja mnie mi moj moja moje mojej mojego moich"), setOf("nasz nasza nasze"),
		setOf(`i w z ze na do od o po za dla przy nie ale lub czy sie jest sa byl byla bylo to co kto jak gdzie kiedy
		dlaczego ile jaki jaka jakie ktory ktora ktore mam moj moja moje`)},
	{nil, setOf("ben benim bana beni"), setOf("bizim"),
		setOf("ve veya ama ile icin bir bu su mi mu ne neye neler kim nasil nerede nereye neden hangi kac zaman var ben benim")},
	{nil, setOf("我 私 僕"), nil, setOf("我 你 他 她 它 们 的 了 是 在 有 吗 呢 吧 什 么 哪 谁 怎 这 那 个 和 何 誰 私")},
	{nil, setOf("나 내 제"), nil, setOf("은 는 이 가 을 를 에 의 도 와 과 요 까 뭐 뭘")},
}

var stopLanguages = func() map[string]languageSet {
	sets := map[string]languageSet{}
	for l, spec := range languages {
		for word := range spec.stops {
			sets[word] |= language(l).set()
		}
	}
	return sets
}()

// stopsIn returns the languages in which word is a stop word.
func stopsIn(word string) languageSet {
	if isNegation(word) {
		return inEnglish
	}
	return stopLanguages[word]
}

// languageVotes counts a text's stop words by language, to guess its language.
type languageVotes [len(languages)]int

func (p *languageVotes) add(set languageSet) {
	for l := 0; set != 0; l, set = l+1, set>>1 {
		p[l] += int(set & 1)
	}
}

// winner returns the first language with the most votes. That is English in a tie with it.
func (p *languageVotes) winner() language { return language(slices.Index(p[:], slices.Max(p[:]))) }

// foreignMark starts a stem of another language in the vocabulary. No token holds it.
const foreignMark = "\x01"

// key returns the vocabulary's entry for the stem of word in l.
func (l language) key(word string) string {
	// The stemmers know these endings only with the accents that folding took off.
	if head, ok := strings.CutSuffix(word, "cion"); ok {
		word = head + "ciones"
	} else if head, ok := strings.CutSuffix(word, "coes"); ok {
		word = head + "cao"
	}
	return foreignMark + string('a'+rune(l)) + strings.TrimRight(snowball(languages[l].stemmer, word), "e")
}

// isShortStem reports whether a key has at most one letter after its language. Unrelated words share those, as "Lee" and "ls" do in French.
func isShortStem(key string) bool { return len(strings.TrimPrefix(key, foreignMark)) <= 2 }
