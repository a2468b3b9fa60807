package dream

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/chat"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

const (
	// chatsAmongOthers is how many chats the queue of all kinds holds. An import may bring thousands.
	chatsAmongOthers = 3
	// A chat is taken to be going on until it has been quiet for this long.
	quietFor = 30 * time.Minute
	// A chat is trivial if the user has said fewer bytes than this, as in "what is 17 times 23?".
	// What is no question counts double, since "I am allergic to nuts" is worth a fact.
	leastSaid = 40
	// A chat has grown much once the user has sent this many more messages, or bytes.
	grownByMessages, grownByBytes = 5, 1000
)

// waitingChat is a chat that has something to distil.
type waitingChat struct {
	id, project string
	lastSaid    moment.Time
	dismissed   bool // it would wait, but for its dismissal
}

// waitingChats returns the chats that await distilling now, or else those that only a dismissal keeps from it.
func (d *Dreamer) waitingChats(ctx context.Context, dismissed bool) (waiting []waitingChat, err error) {
	const atOnce = 100 // so that writers need not wait
	var all []*graph.Node
	err = d.memory.Read(func(s *memory.State) error {
		all = chat.All(s)
		return nil
	})
	for some := range slices.Chunk(all, atOnce) {
		err = d.memory.Read(func(s *memory.State) error {
			for _, n := range some {
				if messages := d.messagesIfWaiting(s, n, dismissed); messages != nil {
					project := cmp.Or(s.Graph.ProjectOfChat(n), &graph.Node{})
					waiting = append(waiting, waitingChat{n.ID, project.ID, messages[len(messages)-1].ValidFrom, dismissed})
				}
			}
			return ctx.Err()
		})
		if err != nil {
			break
		}
	}
	return waiting, err
}

// messagesIfWaiting returns nil for a chat that waitingChats leaves out.
func (d *Dreamer) messagesIfWaiting(s *memory.State, n *graph.Node, dismissed bool) []*graph.Node {
	upTo := d.dismissedUpTo(n)
	if dismissed && upTo == 0 {
		return nil
	}
	messages, _, waits := d.undistilled(s, n, upTo)
	switch {
	case !dismissed:
		return messages
	case waits:
		return nil // it has gone on since
	}
	messages, _, _ = d.undistilled(s, n, 0)
	return messages
}

// dismissedUpTo returns when the latest message of a chat was stored as it was dismissed, or zero.
func (d *Dreamer) dismissedUpTo(n *graph.Node) moment.Time {
	upTo, _ := moment.Parse(d.dismissal(candidate{id: candidateID(Undistilled, n.ID)})) // zero if there is none
	return upTo
}

// undistilled returns a chat's messages, the place of the first that nobody has dealt with,
// and whether the chat should be offered. Whoever cites a chat or one of its messages,
// or dismisses it, has dealt with all that was stored of it by then.
func (d *Dreamer) undistilled(s *memory.State, n *graph.Node, dismissedUpTo moment.Time) (messages []*graph.Node, from int, waits bool) {
	messages = s.Graph.Messages(n)
	if len(messages) == 0 || messages[len(messages)-1].ValidFrom.Add(quietFor) > d.memory.Now() {
		return nil, 0, false
	}
	dealtWith := max(dismissedUpTo, citedAt(s, n))
	for _, m := range messages {
		dealtWith = max(dealtWith, citedAt(s, m))
	}
	prompts, bytes, stated := 0, 0, 0
	for i, m := range messages {
		if m.CreatedAt <= dealtWith || m.Text("role") != graph.RoleUser {
			continue
		}
		if prompts == 0 && dealtWith != 0 {
			from = i
		}
		prompts++
		text := m.Text("text")
		bytes += len(text)
		if !strings.ContainsAny(text, "?？؟") {
			stated += len(text)
		}
		if bytes+stated >= leastSaid && (dealtWith == 0 || prompts >= grownByMessages || bytes >= grownByBytes) {
			return messages, from, true
		}
	}
	return nil, 0, false
}

// citedAt returns when a fact last cited a node, or zero.
func citedAt(s *memory.State, n *graph.Node) (at moment.Time) {
	for _, fact := range chat.Citing(s, n.ID) {
		if fact.CreatedAt >= n.CreatedAt {
			at = max(at, fact.CreatedAt)
		} else { // it got its source later
			at = max(at, fact.UpdatedAt, n.CreatedAt)
		}
	}
	return at
}

// chatCandidates ranks the waiting chats for a caller who works in a project. They all come after
// duplicates and contradictions. Being of that project is worth as much as being a month newer.
func (d *Dreamer) chatCandidates(waiting []waitingChat, project string) []candidate {
	const month = 30 * day
	var newest moment.Time
	for _, w := range waiting {
		newest = max(newest, w.lastSaid)
	}
	candidates := lists.Map(waiting, func(w waitingChat) candidate {
		age := newest.Std().Sub(w.lastSaid.Std())
		score := 0.3 + 0.1/(1+age.Hours()/month.Hours()) + scoreIf(project != "" && w.project == project, 0.05)
		return candidate{id: candidateID(Undistilled, w.id), kind: Undistilled, score: score, check: func(s *checker) *Finding { return d.chatFinding(s.whole, w) }}
	})
	slices.SortFunc(candidates, compareCandidates)
	return candidates
}

func (d *Dreamer) chatFinding(s *memory.State, w waitingChat) *Finding {
	const opening = 200 // bytes
	n := s.Graph.Node(w.id)
	if n == nil {
		return nil
	}
	dismissedUpTo := d.dismissedUpTo(n)
	if w.dismissed {
		dismissedUpTo = 0
	}
	messages, from, waits := d.undistilled(s, n, dismissedUpTo)
	if !waits {
		return nil
	}
	reason, read := "The chat", call("get_node", text("id", n.ID), list("include", "messages"))
	if n.Name() != "" {
		reason += " " + quoted(n)
	}
	if project := s.Graph.ProjectOfChat(n); project != nil {
		reason += " in " + quoted(project)
	}
	rest := messages[from:]
	if last := rest[len(rest)-1].ValidFrom; last != 0 {
		reason += " of " + last.Std().Format(time.DateOnly)
	}
	bytes, upTo := 0, moment.Time(0)
	for _, m := range rest {
		bytes += len(m.Text("text"))
	}
	for _, m := range messages {
		upTo = max(upTo, m.CreatedAt)
	}
	if from > 0 {
		reason += " has gone on since it was distilled or dismissed"
		read.Args = read.Args.With("offset", rawjson.Value(strconv.Itoa(from)))
	} else {
		reason += " has not been distilled into facts"
	}
	said := strings.Join(strings.Fields(fault.Shorten(chat.Opening(rest).Text("text"), opening)), " ")
	f := nodeFinding(fmt.Sprintf("%s (messages: %d, %d kB). The user began: %q", reason, len(rest), (bytes+999)/1000, said), read, n)
	f.upTo = upTo
	return f
}
