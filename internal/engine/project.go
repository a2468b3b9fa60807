package engine

import (
	"cmp"

	"loregraph/internal/edit"
	"loregraph/internal/memory"
	"loregraph/internal/project"
)

// whereabouts say what a caller is working on.
type whereabouts struct {
	// context is the id that set_context gave, else that of the folder's project, else empty.
	context string
	// project is the id of the project that the context is or lies in, else that of the folder's project, else empty.
	project string
	// unknownProject says that the caller is in a repository that has no node yet.
	unknownProject bool
}

func (c *call) whereaboutsIn(state *memory.State, chosenID string) (w whereabouts) {
	chosen := cmp.Or(state.Graph.Node(chosenID), edit.Heir(state, chosenID))
	own := project.Around(state, project.StoredGraph{Graph: state.Graph}, chosen, c.memory.Now())
	if own == nil {
		own = project.Of(state, c.folder())
	}
	if own != nil {
		w.project = own.ID
	}
	if n := cmp.Or(chosen, own); n != nil {
		w.context = n.ID
	}
	w.unknownProject = own == nil && len(c.folder().Repositories) > 0
	return w
}

// where returns the caller's whereabouts now. It reads the memory, so it must not be called during a read or a write.
func (c *call) where() (w whereabouts, err error) {
	chosenID := c.chosenContext()
	c.folder() // writes should not wait for the disk
	err = c.memory.Read(func(s *memory.State) error {
		w = c.whereaboutsIn(s, chosenID)
		return nil
	})
	return w, err
}

// folder returns the caller's folder. It looks at the disk once in a call.
func (c *call) folder() project.Folder {
	if c.projectCache.folder == nil {
		c.projectCache.folder = new(project.Locate(c.who.ProjectFolder, c.who.HomeFolder))
	}
	return *c.projectCache.folder
}

// projectCache is what a call has worked out once, for all the steps of a batch.
type projectCache struct {
	folder *project.Folder
	parts  *partGraph
}
