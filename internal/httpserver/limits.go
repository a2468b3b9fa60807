package httpserver

import (
	"crypto/sha256"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"loregraph/internal/fault"
)

const guessesPerMinute = 10

var errTooManyGuesses = fault.New(rateLimited, "too many wrong tokens have come from this address. Wait a minute, and try again")

// limits holds each address to its rate of requests and of wrong tokens.
type limits struct {
	perSecond int

	mu      sync.Mutex
	sources map[netip.Addr]*source
}

type source struct {
	requests, guesses *rate.Limiter
	// wrong are the latest wrong tokens. Repeating one is no guess, so a client
	// with an old token does not lock out the others at its address.
	wrong []digest
	seen  time.Time
}

// digest stands for a secret, so that neither its length nor its start shows in timing.
type digest [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

// source returns an address's record. The caller holds mu.
func (l *limits) source(from netip.Addr) *source {
	if from.Is6() { // one machine can have a whole /64
		from = netip.PrefixFrom(from, 64).Masked().Addr()
	}
	if l.sources == nil {
		l.sources = map[netip.Addr]*source{}
	}
	if l.sources[from] == nil {
		l.sources[from] = &source{
			requests: rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond),
			guesses:  rate.NewLimiter(rate.Every(time.Minute/guessesPerMinute), guessesPerMinute),
		}
	}
	l.sources[from].seen = time.Now()
	return l.sources[from]
}

func (l *limits) admit(from netip.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.source(from).requests.Allow()
}

// attempt notes a try at a secret. Past the limit it refuses a right one too,
// or the answers would still tell right from wrong.
func (l *limits) attempt(from netip.Addr, secret digest, right bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.source(from)
	if s.guesses.Tokens() < 1 {
		return errTooManyGuesses
	}
	if !right && !slices.Contains(s.wrong, secret) {
		s.guesses.Allow()
		s.wrong = append(s.wrong[max(0, len(s.wrong)-guessesPerMinute):], secret)
	}
	return nil
}

// forgetIdle drops the addresses whose allowances are full again.
func (l *limits) forgetIdle() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.sources, func(_ netip.Addr, s *source) bool { return time.Since(s.seen) > time.Minute })
}
