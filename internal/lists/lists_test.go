package lists

import (
	"slices"
	"strconv"
	"testing"
)

func TestNewListsKeepTheOrderAndLeaveTheOldAlone(t *testing.T) {
	items := []int{3, 1, 3, 2, 1}
	if got := Map(items, strconv.Itoa); !slices.Equal(got, []string{"3", "1", "3", "2", "1"}) {
		t.Errorf("Map gives %v", got)
	}
	if got := Filter(items, func(n int) bool { return n < 3 }); !slices.Equal(got, []int{1, 2, 1}) {
		t.Errorf("Filter gives %v", got)
	}
	if got := Unique(items); !slices.Equal(got, []int{3, 1, 2}) {
		t.Errorf("Unique gives %v", got)
	}
	if !slices.Equal(items, []int{3, 1, 3, 2, 1}) {
		t.Errorf("the items became %v", items)
	}
}

// Replies depend on this, since JSON tells null from [].
func TestAnEmptyResultIsNil(t *testing.T) {
	if Map([]int{}, strconv.Itoa) != nil || Unique([]int{}) != nil || Filter([]int{1}, func(int) bool { return false }) != nil {
		t.Error("got an empty list")
	}
}
