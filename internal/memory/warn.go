package memory

// WarnAs is Warn with other words for a person at the page. Those are empty
// where the page shows the same by itself, as a preview shows the facts that end.
func (c *Change) WarnAs(plain, format string, args ...any) {
	switch {
	case !c.who.Browsing:
		c.Warn(format, args...)
	case plain != "":
		c.Warn("%s", plain)
	}
}
