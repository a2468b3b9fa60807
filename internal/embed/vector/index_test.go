package vector

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func randomUnit(random *rand.Rand, dimensions int) []float32 {
	v := make([]float32, dimensions)
	for i := range v {
		v[i] = float32(random.NormFloat64())
	}
	Normalize(v)
	return v
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func set(t testing.TB, x *Index, id string, v []float32) {
	t.Helper()
	if !x.Set(id, Encode(v)) {
		t.Fatalf("the vector of %s was refused", id)
	}
}

func TestIndexAgreesWithExactSearchAfterRandomChanges(t *testing.T) {
	const tolerance = 0.003
	random := rand.New(rand.NewPCG(3, 4))
	var x Index
	exact := map[string][]float32{}
	keep := func(id string) bool { return !strings.HasSuffix(id, "7") }
	for step := range 12_000 {
		// The index grows past two blocks, then shrinks below one.
		if id := strconv.Itoa(random.IntN(1500)); (random.IntN(10) == 0) == (step < 6000) {
			x.Delete(id)
			delete(exact, id)
		} else {
			exact[id] = randomUnit(random, 99)
			set(t, &x, id, exact[id])
		}
		if step%300 != 0 {
			continue
		}
		query, k := randomUnit(random, 99), 1+random.IntN(30)
		var want []float64
		for _, id := range slices.Sorted(maps.Keys(exact)) {
			if keep(id) {
				want = append(want, dot(query, exact[id]))
			}
		}
		slices.Sort(want)
		got := x.Nearest(query, k, keep)
		if len(got) != min(k, len(want)) || len(x.ids) != len(exact) {
			t.Fatalf("step %d: %d matches of %d vectors", step, len(got), len(x.ids))
		}
		for rank, m := range got {
			for _, cosine := range []float64{want[len(want)-1-rank], dot(query, exact[m.ID]), dot(query, x.Get(m.ID))} {
				if !keep(m.ID) || math.Abs(float64(m.Score)-cosine) > tolerance {
					t.Fatalf("step %d, rank %d: got %v, want %v", step, rank, m, cosine)
				}
			}
		}
	}
}

func TestEqualMatchesComeInOrderOfID(t *testing.T) {
	var x Index
	for _, id := range []string{"d", "c", "b", "a"} {
		set(t, &x, id, []float32{1, 2})
	}
	if got := x.Nearest([]float32{1, 1}, 2, nil); len(got) != 2 || got[0].ID != "a" || got[1].ID != "b" {
		t.Errorf("got %v", got)
	}
}

func TestSizesAreNeverMixed(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var x Index
	set(t, &x, "a", randomUnit(random, 384))
	larger := randomUnit(random, 768)
	if x.Nearest(larger, 1, nil) != nil || x.Set("b", Encode(larger)) || x.Get("b") != nil {
		t.Error("a vector of another size was accepted")
	}
	x.Delete("a")
	set(t, &x, "b", larger)
}

func TestEncodingIsStableAndBadVectorsAreRefused(t *testing.T) {
	if got := Encode([]float32{0.5, -0.5, 0.125, 0}); string(got) != "\x01\x7f\x81\x20\x00" {
		t.Errorf("the stored format changed: %x", got)
	}
	var x Index
	set(t, &x, "good", []float32{1, 1})
	if x.Set("a", nil) || x.Set("a", []byte{9, 1, 1}) {
		t.Error("damaged bytes were stored")
	}
	for _, v := range [][]float32{nil, {0, 0}, {1, float32(math.NaN())}, {1, float32(math.Inf(1))}} {
		if x.Nearest(v, 1, nil) != nil || x.Set("a", Encode(v)) {
			t.Errorf("%v was accepted", v)
		}
	}
}

func TestReadersRunBesideAWriter(t *testing.T) {
	var x Index
	set(t, &x, "stays", []float32{1, 0})
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for range 300 {
				if got := x.Nearest([]float32{1, 0}, 1, nil); len(got) != 1 || got[0].ID != "stays" {
					t.Errorf("got %v", got)
				}
			}
		})
	}
	for i := range 2000 {
		set(t, &x, strconv.Itoa(i), []float32{0, 1})
		x.Delete(strconv.Itoa(i / 2))
	}
	readers.Wait()
}

func BenchmarkNearest50Of100000(b *testing.B) {
	random := rand.New(rand.NewPCG(7, 8))
	var x Index
	for i := range 100_000 {
		set(b, &x, strconv.Itoa(i), randomUnit(random, 384))
	}
	for b.Loop() {
		x.Nearest(randomUnit(random, 384), 50, func(id string) bool { return id[len(id)-1] < '5' })
	}
}
