package schema

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/wording"
)

// Plan is a change that has passed every check. To carry it out, store Next
// and each row that Migrate changes, in one transaction.
type Plan struct {
	// Next has the next revision if Changed, and is otherwise the old schema.
	Next *Schema
	// Changed says whether the schema or any row changes.
	Changed  bool
	Report   Report
	Warnings []string

	typeMoves     map[typeKey]string
	propertyMoves map[typeKey][]migration // by the new name of the type
}

// Migrate returns the row after the plan's migrations, and whether its type or
// properties changed. The types of an edge's ends follow too, but are not
// stored with the edge and so do not count as a change.
func (p *Plan) Migrate(kind Kind, row Row) (Row, bool) {
	next := row
	next.Type = p.newName(kind, row.Type)
	next.SourceType, next.TargetType = p.newName(Node, row.SourceType), p.newName(Node, row.TargetType)
	for _, m := range p.propertyMoves[typeKey{kind, next.Type}] {
		next.Properties = renameKey(next.Properties, m.from, m.to)
	}
	return next, next.Type != row.Type || next.Properties != row.Properties
}

// MovesRows reports whether Migrate changes any stored row.
func (p *Plan) MovesRows() bool { return p.Report.MigratedRows > 0 }

func (p *Plan) newName(kind Kind, name string) string {
	if moved, ok := p.typeMoves[typeKey{kind, name}]; ok {
		return moved
	}
	return name
}

// planner is a Plan in the making.
type planner struct {
	*Plan
	old        *Schema
	doc        *document
	data       Data
	migrations []migration // those of types first
	// onMisfit, if set, hears of each row that the new schema does not fit. The plan then neither warns nor fails.
	onMisfit func(Kind, Row, []violation)
	// These are counted only when first asked for, since most patches never ask.
	typeUses     map[typeKey]int
	propertyUses map[typeKey]map[string]int
}

func (s *Schema) planner(doc *document, data Data) *planner {
	plan := &Plan{Report: emptyReport(), typeMoves: map[typeKey]string{}, propertyMoves: map[typeKey][]migration{}}
	return &planner{Plan: plan, old: s, doc: doc, data: data}
}

// finish checks the draft in itself and against the rows. commentsCount says
// whether a difference in comments alone is a change.
func (p *planner) finish(next *Schema, commentsCount bool) (*Plan, error) {
	next.Revision = p.old.Revision
	next.finalize(p.doc)
	if p.doc.err != nil {
		return nil, p.doc.err
	}
	if _, err := next.withinLimit(); err != nil {
		return nil, err
	}
	p.Next, p.Warnings = next, p.doc.warnings
	p.compare()
	if most := 20; len(p.Warnings) > most {
		p.Warnings = append(p.Warnings[:most], wording.Count(len(p.Warnings)-most, "more warning"))
	}
	differs := next.write(commentsCount) != p.old.write(commentsCount)
	if differs || len(p.migrations) > 0 {
		if err := p.checkRows(); err != nil {
			return nil, err
		}
	}
	p.Changed = differs || p.MovesRows()
	if p.Changed {
		next.Revision++
	} else {
		p.Next = p.old
	}
	return p.Plan, nil
}

// checkRows counts the rows that move, and reports those that break the new schema but did
// not break the old one. When strict is turned on, the earlier violations count too.
func (p *planner) checkRows() error {
	const mostExamples = 3
	turnsStrict := p.Next.Strict && !p.old.Strict
	var faulty int
	var examples []string
	for kind, row := range p.rows() {
		moved, changed := p.Migrate(kind, row)
		if changed {
			p.Report.MigratedRows++
		}
		found := p.Next.violations(kind, moved)
		if len(found) > 0 && !turnsStrict {
			found = p.newViolations(kind, row, found)
		}
		if len(found) == 0 {
			continue
		}
		if p.onMisfit != nil {
			p.onMisfit(kind, moved, found)
			continue
		}
		faulty++
		if faulty <= mostExamples {
			examples = append(examples, fmt.Sprintf("%s %s: %s", kind, fault.Quote(row.ID), p.Next.explain(kind, moved, found[0])))
		}
	}
	if faulty == 0 {
		return nil
	}
	summary, detail := wording.Count(faulty, "stored row"), strings.Join(examples, "; ")
	if p.Next.Strict {
		return fault.New(fault.SchemaViolation, "the new schema is strict and does not fit %s. Mend the rows first, or set strict: false. For example, %s", summary, detail)
	}
	p.Warnings = append(p.Warnings, fmt.Sprintf("the new schema does not fit %s. For example, %s", summary, detail))
	return nil
}

// newViolations drops the violations that the row had under the old schema as well.
func (p *planner) newViolations(kind Kind, row Row, found []violation) []violation {
	for _, old := range p.old.violations(kind, row) {
		for _, m := range p.propertyMoves[typeKey{kind, p.newName(kind, row.Type)}] {
			if m.from == old.property {
				old.property = m.to
			}
		}
		found = slices.DeleteFunc(found, func(v violation) bool { return v.rule == old.rule && v.property == old.property })
	}
	return found
}
