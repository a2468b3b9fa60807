package memory

import (
	"context"

	"loregraph/internal/caller"
)

// Refresh takes in a hand edit of the schema file. It costs one stat when
// there is none, so every call can begin with it.
func (m *Memory) Refresh(ctx context.Context) {
	if !m.schemaFile.Changed() {
		return
	}
	ctx = context.WithoutCancel(ctx)
	m.lock()
	defer m.unlock()
	if m.prepare(ctx, caller.Caller{}) == nil && m.schemaFile.Changed() {
		m.syncSchemaFile(ctx)
	}
}

// SchemaFile returns the path of the editable schema, and what is wrong with
// the file, if anything.
func (m *Memory) SchemaFile() (path, warning string) { return m.schemaFile.Status() }

// SchemaNotice returns what the user should know of how a revision came about, if anything.
func (m *Memory) SchemaNotice(revision int) string { return m.schemaFile.Notice(revision) }

// syncSchemaFile makes a hand edit the next revision of the schema. It is for the writer.
func (m *Memory) syncSchemaFile(ctx context.Context) {
	seq := m.state.Seq
	m.schemaFile.Sync(m.state.Schema, func(text string) (changed bool, err error) {
		err = m.update(ctx, caller.Caller{Client: "schema file"}, "edit_schema", func(c *Change) error {
			plan, err := m.schemaFile.Plan(text, c.Schema(), c)
			if err != nil || !plan.Changed {
				return err
			}
			c.Migrate(plan)
			c.ResolveRivals()
			for _, warning := range c.Warnings() {
				m.log.Warn(warning, "file", m.schemaFile.Path())
			}
			m.schemaFile.NoteEdit(text, c.base.Schema, c.schema, c.Seq())
			return nil
		})
		return m.state.Seq != seq, err
	})
}
