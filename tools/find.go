package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools that find what is known, by words and by meaning.
var (
	Bootstrap = toolkit.New(engine.Bootstrap, toolkit.Spec{
		Title: "Start a chat", Set: toolkit.Core, AlwaysInView: true, Success: "False until the note is written; that is no error",
		Description: `Call first in a chat, unless Loregraph has briefed you: the user, their rules, open work. Example: {}`,
	})

	SetContext = toolkit.New(engine.SetContext, toolkit.Spec{
		Title: "Set context", Set: toolkit.Default, Idempotent: true,
		Description: `Work on another project or topic than the folder's. No id reads it, "" clears it. Example: {"id":"atlas"}`,
	})

	Search = toolkit.New(engine.Search, toolkit.Spec{
		Title: "Search", Set: toolkit.Core,
		Description: `List nodes and facts by words or filters; with no query, the newest. To answer a question, use recall. Example: {"query":"Ana"}`,
	})

	Recall = toolkit.New(engine.Recall, toolkit.Spec{
		Title: "Recall", Set: toolkit.Default, ExplainsShared: true, AlwaysInView: true,
		Description: `Answer a question from memory: facts, people, events, tasks, where work stopped. Ask in the user's words, and judge the items yourself. ` +
			`Example: {"query":"when is my knee scan?","also":["MRI appointment"]}`,
	})

	Ask = toolkit.New(engine.Ask, toolkit.Spec{
		Title: "Ask the memory", Set: toolkit.Documents,
		Description: `Have the user's own model answer a question from the memory, citing its evidence. It needs a model endpoint and is slow; ` +
			`to read the evidence yourself, use recall. Example: {"question":"Who works on Atlas?"}`,
	})

	Related = toolkit.New(engine.Related, toolkit.Spec{
		Title: "Find related nodes", Set: toolkit.Documents,
		Description: `Nodes related to one, best first, each with its reason: a link, a shared label, a like meaning, or use together. ` +
			`To follow edges alone, use traverse. Example: {"id":"atlas"}`,
	})
)
