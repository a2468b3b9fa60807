package engine

// Operations lists every operation. The owner of a memory finds here the one
// that another process asks for.
var Operations = []AnyOperation{
	Remember, AddNode, UpdateNode, DeleteNode, MergeNodes, AddEdge, UpdateEdge, DeleteEdge, Batch,
	Brief, Remind, Capture,
	Bootstrap, SetContext, Search, Recall, Ask, Related,
	GetNode, GetEdge, ListEdges, Query, Traverse, FindPath, Timeline, Overview, Excerpt,
	Chats, ReadChat,
	GetSchema, ApplySchema,
	History, Undo, Changes,
	Dreaming, Dismiss, Checkup, Upkeep,
	IngestDocument, Import, Imported, Export,
	EmbedStatus, EmbedSetup, EmbedBackfill, EmbedOff, EmbedChoice, EmbedEnable,
	Status, Check, Backup, BackupNow, Restore, Purge,
	SetWorldState, GetWorldState, RegisterSkill, SetConstraint, Plan, ApplyAction, ReportResult, Replay, ExtractSkills, Approvals, Approve,
	CreateEntities, CreateRelations, AddObservations, DeleteEntities, DeleteObservations, DeleteRelations, ReadGraph, SearchNodes, OpenNodes,

	// These serve only the page.
	ShowBriefing,
	ReadItem, ReadNote, ReadMessages, ReadLinks, ReadFacts,
	Cards, Browse, FilterChoices, Projects,
	CorrectFact, DisownFact, AddLink, FormValues, FormTypes,
	Preview, Confirm, MergeSides, MergeChoice, PurgePreview,
	ListTypes, PreviewPatch, ApplyPatch, Drawing,
	Activity, ActivityItems, TakeBack,
	Review, Decide, Reopen,
	CallersProject, UpkeepSettings, ChangeDecay,
}

// Find returns the operation of a name, or nil.
func Find(name string) AnyOperation {
	for _, op := range Operations {
		if op.Info().Name == name {
			return op
		}
	}
	return nil
}
