package search

import "strings"

// stopWords hold a sentence together and say nothing of its subject.
var stopWords = setOf(`a an the this that these those some any each every all both either neither other
	another such own same much many more most few i me my mine myself we us our ours ourselves you your
	yours yourself yourselves he him his himself she her hers herself it its itself they them their
	theirs themselves what which who whom whose when where why how am is are was were be been being have
	has had having do does did doing done will would shall should can cannot could may might must and or
	but nor so if then than because as while until though although whether of at by for with about
	against between into onto through during before after above below to from up down in out on off over
	under upon again once here there no not only too very just also ever yet s t re ve ll d m`)

func isNegation(word string) bool { return strings.HasSuffix(word, "n't") }

// irregular maps the forms that no suffix rule reaches to their base. Forms
// that are mostly another word (left, bit, rose, ground) are left out.
var irregular = ByFirstForm(",", " ", `arise arose arisen,awake awoke,beat beaten,become became,begin began begun,bend bent,
	bite bitten,bleed bled,blow blew blown,break broke broken,breed bred,bring brought,build built,
	burn burnt,buy bought,catch caught,choose chose chosen,come came,deal dealt,dig dug,draw drew drawn,
	dream dreamt,drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,
	fight fought,find found,flee fled,fly flew flown,forbid forbade forbidden,forget forgot forgotten,
	forgive forgave forgiven,freeze froze frozen,get got gotten,give gave given,go went gone goes,
	grow grew grown,hang hung,hear heard,hide hid hidden,hold held,keep kept,know knew known,lay laid,
	lead led,learn learnt,lend lent,lose lost,make made,mean meant,meet met,overcome overcame,pay paid,
	rebuild rebuilt,rewrite rewrote rewritten,ride rode ridden,ring rang rung,rise risen,run ran,say said,
	see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,show shown,
	shrink shrank shrunk,sing sang sung,sink sank sunk,sit sat,sleep slept,slide slid,speak spoke spoken,
	spend spent,spin spun,stand stood,steal stole stolen,stick stuck,strike struck,swear swore sworn,
	sweep swept,swim swam swum,take took taken,teach taught,tear tore torn,tell told,think thought,
	throw threw thrown,undergo underwent undergone,understand understood,wake woke woken,wear wore worn,
	win won,withdraw withdrew withdrawn,write wrote written,child children,man men,woman women,
	person people,foot feet,tooth teeth,mouse mice,goose geese,wife wives,knife knives,wolf wolves,
	shelf shelves,half halves,index indices,matrix matrices,vertex vertices,analysis analyses,
	criterion criteria`)

// timeWords place a statement in time, so it may answer "when".
var timeWords = setOf(`yesterday today tonight tomorrow ago last next since recently weekend weekends
	day days week weeks month months year years morning evening night spring summer autumn winter
	monday tuesday wednesday thursday friday saturday sunday january february march april june july
	august september october november december`)

var (
	auxiliaries = setOf("s am is are was were do does did has have had will would should can")
	orderStarts = setOf(`add build change check clean commit convert create debug delete deploy explain find fix give help implement
		make merge move now ok please push refactor remove rename review rewrite run show try update write`)
	// pleasantries make up such prompts as "perfect, thank you" and "looks good to me".
	pleasantries = setOf(`thanks thank thx cheers great perfect perfectly good nice cool awesome excellent lovely brilliant fine
		looks look sounds works worked job well yes yeah yep sure right ahead go lot lgtm sorry hello bye`)
	questionStarts = setOf("what whats when where who whos whose which why how did does is are was were has")
	timeUnits      = setOf("time date day week month year")
)
