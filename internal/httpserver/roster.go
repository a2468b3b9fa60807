package httpserver

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/presence"
)

// mostClients bounds the RAM that clients can take by never leaving.
const mostClients = 1000

// identity tells one client from another. Only the session's id is a secret.
type identity struct {
	session string // MCP's, or the browser's sign-in; empty for a client that has none
	name    string
	// named says that the name comes from the header, by which a user sets one agent apart.
	named   bool
	program digest // of the name that the client gives itself, which the header may override
	route   string
	rights  rights
	address netip.Addr
}

// key is what a client's next request has in common with this one.
func (id identity) key() identity {
	if id.session != "" && id.route != apiPath {
		return identity{session: id.session}
	}
	return id
}

func (id identity) isBrowser() bool { return id.session != "" && id.route == apiPath }

// clients are those that a server has heard from lately. mu also guards each client's attendance.
type clients struct {
	mu  sync.Mutex
	all map[identity]*client
}

// attendance says when a client was there.
type attendance struct {
	since, seen time.Time
	open        int // requests and streams
	calls       int
}

// enter finds a client, or adds the one that create makes, and counts a request as open until leave.
func (cs *clients) enter(key identity, create func() *client) (*client, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.all[key]
	if c == nil {
		if create == nil {
			return nil, fault.New(fault.NotFound, "the session has ended or expired. Connect again")
		}
		if len(cs.all) >= mostClients && !cs.dropStalest() {
			return nil, fault.New(rateLimited, "%d clients are connected, which is the limit. Close some, and try again", mostClients)
		}
		if cs.all == nil {
			cs.all = map[identity]*client{}
		}
		c = create()
		c.since, cs.all[key] = time.Now(), c
	}
	c.open++
	c.seen = time.Now()
	return c, nil
}

func (cs *clients) leave(c *client) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.open--
	c.seen = time.Now()
}

// update records a name or a session's id that was not known when the client came.
func (cs *clients) update(c *client, change func(*identity)) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	delete(cs.all, c.key())
	change(&c.identity)
	cs.all[c.key()] = c
}

func (cs *clients) remove(c *client) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.drop(c)
}

func (cs *clients) drop(c *client) {
	delete(cs.all, c.key())
	go c.close() // it waits for calls under way
}

func (cs *clients) dropStalest() bool {
	stalest := slices.MinFunc(slices.Collect(maps.Values(cs.all)), func(a, b *client) int {
		return cmp.Or(cmp.Compare(a.open, b.open), a.seen.Compare(b.seen))
	})
	if stalest.open == 0 {
		cs.drop(stalest)
	}
	return stalest.open == 0
}

func (cs *clients) expire(idle time.Duration) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, c := range cs.all {
		if c.open == 0 && time.Since(c.seen) > idle {
			cs.drop(c)
		}
	}
}

func (cs *clients) count() int {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return len(cs.all)
}

// called counts a call, and reports whether another live client has the caller's name.
func (cs *clients) called(c *client) (nameShared bool) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.calls++
	return cs.sharesName(c)
}

// sharesName does not count a client that fell silent before this one came:
// that is most likely the same one, restarted. Nor does it count a mere probe
// for a newer protocol, or a notification, which may lack the program's name.
func (cs *clients) sharesName(c *client) bool {
	counts := func(c *client) bool { return c.route != apiPath && (c.session != "" || c.calls > 0) }
	for _, other := range cs.all {
		if other == c || other.name != c.name || !counts(c) || !counts(other) {
			continue
		}
		sameSender := c.session == "" && other.session == "" && c.address == other.address && c.program == other.program
		if !sameSender && other.lastedUntil(c.since) && c.lastedUntil(other.since) {
			return true
		}
	}
	return false
}

func (a attendance) lastedUntil(t time.Time) bool { return a.open > 0 || a.seen.After(t) }

// visits leaves out browsers, which are the person and no client.
func (cs *clients) visits() (all []presence.Visit) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, c := range cs.all {
		if c.isBrowser() {
			continue
		}
		for _, visit := range c.toolSession.Visits() {
			visit.Address, visit.Away = c.address.String(), c.open == 0
			all = append(all, visit)
		}
	}
	slices.SortFunc(all, func(a, b presence.Visit) int { return a.Since.Compare(b.Since) })
	return all
}

type liveClient struct {
	Name       string    `json:"name"`
	Route      string    `json:"route"`
	Address    string    `json:"address"`
	Rights     rights    `json:"rights" enum:"read,write"`
	Since      time.Time `json:"since"`
	LastSeen   time.Time `json:"last_seen"`
	Calls      int       `json:"calls"`
	Connected  bool      `json:"connected" doc:"It has a request or a stream open"`
	SharesName bool      `json:"shares_name"`
}

func (cs *clients) list() []liveClient {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	list := make([]liveClient, 0, len(cs.all))
	for _, c := range cs.all {
		list = append(list, liveClient{c.name, c.route, c.address.String(), c.rights, c.since.UTC(), c.seen.UTC(), c.calls, c.open > 0, cs.sharesName(c)})
	}
	slices.SortFunc(list, func(a, b liveClient) int { return b.LastSeen.Compare(a.LastSeen) })
	return list
}
