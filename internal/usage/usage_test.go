package usage

import (
	"fmt"
	"testing"
)

func TestPartnersAreBoundedAndTheFrequentStay(t *testing.T) {
	c := &Counts{counters: map[string]counter{}, unsaved: map[string]counter{}, pairs: map[string][]*pair{}, changed: map[*pair]bool{}}
	c.Record("hub", "friend")
	c.Record("friend", "hub")
	for i := range 100 {
		c.Record("hub", fmt.Sprint("n", i))
	}
	partners := c.Together("hub")
	if len(partners) != mostPartners || partners["friend"] != 2 || partners["n99"] != 1 || len(c.Together("n0")) != 0 {
		t.Errorf("hub has %v, and n0 has %v", partners, c.Together("n0"))
	}
}
