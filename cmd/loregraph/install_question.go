package main

import (
	"bufio"
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// mayAsk reports whether a person is there to say what a flag would have said.
func (s *clientSetup) mayAsk(cmd *cobra.Command, flag string) bool {
	return !cmd.Flags().Changed(flag) && !s.json && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// ask puts a question to which Enter means yes.
func (s *clientSetup) ask(cmd *cobra.Command, question string) (bool, error) {
	return s.putQuestion(cmd, question, "[Y/n]", "y")
}

// askConsent puts a question to which Enter means no, for what nobody should get by habit.
func (s *clientSetup) askConsent(cmd *cobra.Command, question string) (bool, error) {
	return s.putQuestion(cmd, question, "[y/N]", "n")
}

// putQuestion waits for yes or no. All questions come before the first
// change, so that Ctrl-C at any of them leaves everything as it was.
func (s *clientSetup) putQuestion(cmd *cobra.Command, question, choices, onEnter string) (bool, error) {
	if s.answers == nil {
		s.answers = bufio.NewReader(os.Stdin)
	}
	for {
		answer, err := askLine(cmd, s.answers, question+" "+choices)
		if err != nil {
			return false, err
		}
		answer = cmp.Or(answer, onEnter)
		if yes := answer == "y" || answer == "yes"; yes || answer == "n" || answer == "no" {
			return yes, nil
		}
		question = "Please answer y or n."
	}
}

// askLine returns what the person types, in lower case. After Ctrl-C it fails.
func askLine(cmd *cobra.Command, keyboard *bufio.Reader, question string) (string, error) {
	cmd.PrintErrf("%s ", question)
	typed := make(chan string, 1)
	go func() {
		line, err := keyboard.ReadString('\n')
		if err != nil { // the end of input is no consent
			cmd.PrintErrln()
			line = "no"
		}
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer, nil
	case <-cmd.Context().Done():
		cmd.PrintErrln("\nNothing was changed.")
		return "", errReported
	}
}
