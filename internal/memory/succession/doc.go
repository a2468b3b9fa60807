// Package succession keeps one item valid at a time among rivals: facts with
// one key and the same subjects, or edges of a single type at one node.
//
// An item holds for the dates that were stated for it, except where a rival
// that starts later claims the time. What is left is stored as the item's
// validity, so readers need not know the rule. The stated dates are kept too, so
// an item resumes when its rival is deleted. An item that a rival interrupts is
// stored in several parts: the item itself, and a copy for each other stretch of time.
//
// A register holds the items of each group of rivals in order of rank. The Index
// is the register of the stored graph. A Ledger belongs to one change, and lays
// a register of that change's writes over the Index. Each call of Ledger.Settle
// makes a settling, which files the new writes and corrects the dates of their rivals.
package succession
