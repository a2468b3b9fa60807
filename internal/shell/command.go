package shell

import (
	"regexp"
	"strings"
)

// Syntax is the language of the shell through which a client runs a command.
type Syntax int

// The shells that clients use.
const (
	POSIX Syntax = iota
	PowerShell
)

var (
	bareWord = regexp.MustCompile(`^[\w./:@+=-]+$`)
	// Gemini CLI expands $NAME and ${NAME} in its settings, whatever the quotes. Closing
	// and opening the quotes after a $ hides it, and changes nothing for the shell.
	posixQuotes = strings.NewReplacer(`'`, `'\''`, `$`, `$''`)
)

// Join returns a command line that runs a program with its arguments, and expands nothing.
func (s Syntax) Join(words []string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, s.quote(word))
	}
	line := strings.Join(quoted, " ")
	if s == PowerShell {
		return "& " + line // without it, a path in quotes is only a string
	}
	return line
}

func (s Syntax) quote(word string) string {
	switch {
	case bareWord.MatchString(word):
		return word
	case s == PowerShell:
		return "'" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'"
	}
	return "'" + posixQuotes.Replace(word) + "'"
}

// Split reads back what Join wrote, and the like written by hand. It expands nothing.
// It returns nil for a line that is more than one plain command, such as a pipe.
func (s Syntax) Split(line string) (words []string) {
	if s == PowerShell {
		line = strings.TrimPrefix(line, "& ")
	}
	var word strings.Builder
	var inWord, single, double bool
	runes := []rune(line + " ")
	for i := 0; i < len(runes); i++ {
		r, last := runes[i], i == len(runes)-1
		isQuote := r == '\'' || (s == PowerShell && powerShellQuote.MatchString(string(r)))
		isEscape := s == POSIX && r == '\\' && !single && !last && (!double || strings.ContainsRune("$`\"\\", runes[i+1]))
		isDoubled := s == PowerShell && isQuote && single && runes[i+1] == r
		switch {
		case isEscape || isDoubled:
			i++
			word.WriteRune(runes[i])
		case isQuote && !double:
			single = !single
		case r == '"' && !single:
			double = !double
		case single || double:
			word.WriteRune(r)
		case strings.ContainsRune("|&;<>()\n", r):
			return nil
		case r == ' ' || r == '\t':
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		default:
			word.WriteRune(r)
		}
		inWord = true
	}
	if inWord { // a quote was left open
		return nil
	}
	return words
}
