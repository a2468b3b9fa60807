package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools that find what is known, by words and by meaning.
var (
	Bootstrap = toolkit.New(engine.Bootstrap, toolkit.Spec{
		Title: "Start a chat", Set: toolkit.Core, Success: "False until the note is written; that is no error",
		Description: `Call this first in every chat: your own note on who the user is and how to work, with the pinned nodes. Example: {}`,
	})

	SetContext = toolkit.New(engine.SetContext, toolkit.Spec{
		Title: "Set the context", Set: toolkit.Default, Idempotent: true,
		Description: `Name the node (such as a project) that you are working on, so that search favours it. It is kept for this client. ` +
			`No id reads it, "" clears it. Example: {"id":"atlas"}`,
	})

	Search = toolkit.New(engine.Search, toolkit.Spec{
		Title: "Search the memory", Set: toolkit.Core,
		Description: `Find nodes and facts by words, a name or a whole question, best first. An empty query lists the newest. ` +
			`Use it before you add anything. For a known id, use get_node. Example: {"query":"who works on Atlas?"}`,
	})

	Recall = toolkit.New(engine.Recall, toolkit.Spec{
		Title: "Recall what is known", Set: toolkit.Default,
		Description: `Cited facts, subjects and edges that answer a question, within a token budget. scope global: broad themes. ` +
			`To list nodes, use search. Example: {"query":"why DuckDB?"}`,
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
