package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// eachBuild runs a test with the portable loops, and with the wide ones where they run.
func eachBuild(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	detected := wide
	defer func() { wide = detected }()
	for name, build := range map[string]bool{"portable": false, "detected": detected} {
		wide = build
		t.Run(name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func noise(random *rand.Rand, rows, columns int, spread float64) Matrix {
	m := NewMatrix(rows, columns)
	for i := range m.Data {
		m.Data[i] = float32(random.NormFloat64() * spread)
	}
	return m
}

func near(t *testing.T, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestLinearMatchesPlainLoopsAtAnySize(t *testing.T) {
	eachBuild(t, func(t *testing.T, random *rand.Rand) {
		var l Linear
		for range 200 {
			rows, inputs, outputs := 1+random.IntN(20), 1+random.IntN(40), 1+random.IntN(50)
			in, weights, bias := noise(random, rows, inputs, 1), noise(random, outputs, inputs, 1), noise(random, 1, outputs, 1)
			out := NewMatrix(rows, outputs)
			l.Load(weights.Data, bias.Data[:outputs], outputs, weights.Stride, inputs, 1)
			l.Apply(out, in, rows)
			for r := range rows {
				for o := range outputs {
					want := float64(bias.Data[o])
					for i := range inputs {
						want += float64(in.Row(r)[i]) * float64(weights.Row(o)[i])
					}
					near(t, out.Row(r)[o], want, 1e-4)
				}
			}
		}
	})
}

func TestGELUMatchesTheErrorFunction(t *testing.T) {
	eachBuild(t, func(t *testing.T, random *rand.Rand) {
		m := noise(random, 100, 32, 5)
		copy(m.Data, []float32{0, 1e30, -1e30})
		before := append([]float32(nil), m.Data...)
		GELU(m)
		for i, x := range before {
			near(t, m.Data[i], float64(x)*(1+math.Erf(float64(x)/math.Sqrt2))/2, 2e-6)
		}
	})
}

func TestSoftmaxIgnoresPadding(t *testing.T) {
	eachBuild(t, func(t *testing.T, random *rand.Rand) {
		for columns := 1; columns < 40; columns++ {
			m := noise(random, 2, columns, float64(columns*columns))
			before := append([]float32(nil), m.Row(1)[:columns]...)
			Softmax(m, 2, columns, 0.25)
			for i, x := range before {
				total := 0.0
				for _, other := range before {
					total += math.Exp(float64(other-x) / 4)
				}
				near(t, m.Row(1)[i], 1/total, 2e-6)
			}
		}
	})
}

func TestDotsReadsBytesAsSigned(t *testing.T) {
	eachBuild(t, func(t *testing.T, random *rand.Rand) {
		for size := 1; size < 100; size++ {
			query, rows := make([]int16, size), make([]byte, 2*size)
			var got, want [2]int32
			for i := range query {
				query[i] = int16(random.Uint32())
			}
			for i := range rows {
				rows[i] = byte(random.Uint32())
				want[i/size] += int32(query[i%size]) * int32(int8(rows[i]))
			}
			Dots(got[:], query, rows)
			if got != want {
				t.Fatalf("size %d: got %v, want %v", size, got, want)
			}
		}
	})
}
