//go:build unix

package growth

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"loregraph/internal/caller"
	"loregraph/test/internal/inprocess"
)

// editCall is a tool with its arguments.
type editCall struct{ tool, arguments string }

// editCase returns the calls that prepare a memory, and those to measure.
type editCase func(n int) (prepare, measured []editCall)

// editGrowth runs a case at n and at ten times n. It reports the ratio of their
// processor times, which a busy machine disturbs less than the clock's. About 10 is linear.
func editGrowth(b *testing.B, name string, n int, calls editCase) {
	b.Run(name, func(b *testing.B) {
		var small, large time.Duration
		for b.Loop() {
			small += editCost(b, n, calls)
			large += editCost(b, 10*n, calls)
		}
		b.ReportMetric(float64(large)/float64(small), "ratio")
		b.ReportMetric(float64(large.Milliseconds())/float64(b.N), "cpu-ms-at-10n")
	})
}

func editCost(b *testing.B, n int, calls editCase) time.Duration {
	m := inprocess.Open(b)
	defer m.Close()
	run := func(calls []editCall) time.Duration {
		for _, c := range calls {
			reply := m.Call(b.Context(), caller.Caller{Connection: "growth"}, c.tool, c.arguments)
			if reply.Err != nil {
				b.Fatalf("%s: %s", c.tool, reply.Text)
			}
		}
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	prepare, measured := calls(n)
	run(prepare)
	runtime.GC()
	start := run(nil)
	return run(measured) - start
}

func editBatch(calls []editCall) []editCall {
	operations := make([]string, len(calls))
	for i, c := range calls {
		operations[i] = fmt.Sprintf(`{"tool":%q,"args":%s}`, c.tool, c.arguments)
	}
	return []editCall{{"batch", `{"ops":[` + strings.Join(operations, ",") + `]}`}}
}

// editList joins n items, each made from its number by the format.
func editList(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

// editDates returns the date arguments of n rivals, in their order of arrival.
func editDates(order string, n int) []string {
	day := func(i int) string { return time.Date(1950, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	dates := make([]string, n)
	for i, random := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		switch order {
		case "rising":
			dates[i] = fmt.Sprintf(`,"valid_from":%q`, day(i))
		case "falling":
			dates[i] = fmt.Sprintf(`,"valid_from":%q`, day(n-i))
		case "shuffled":
			dates[i] = fmt.Sprintf(`,"valid_from":%q`, day(random))
		case "ends":
			dates[i] = fmt.Sprintf(`,"valid_to":%q`, day(random))
		case "stays":
			dates[i] = fmt.Sprintf(`,"valid_from":%q,"valid_to":%q`, day(2*random+1), day(2*random+2))
		}
	}
	if order == "stays" {
		dates[0] = fmt.Sprintf(`,"valid_from":%q`, day(0)) // which every other one interrupts
	}
	return dates
}

func editRivals(kind, order string, together bool) editCase {
	return func(n int) (prepare, measured []editCall) {
		prepare = []editCall{{"apply_schema", `{"yaml":"edges: {uses: {single: true}}"}`}}
		for _, id := range []string{"atlas", "t0", "t1"} {
			prepare = append(prepare, editCall{"add_node", fmt.Sprintf(`{"id":%q,"type":"project"}`, id)})
		}
		for i, dates := range editDates(order, n) {
			call := editCall{"remember", fmt.Sprintf(`{"text":"The port is %d","key":"port","about":["atlas"]%s}`, i, dates)}
			if kind == "edge" {
				call = editCall{"add_edge", fmt.Sprintf(`{"type":"uses","source_id":"atlas","target_id":"t%d"%s}`, i%2, dates)}
			}
			measured = append(measured, call)
		}
		if together {
			measured = editBatch(measured)
		}
		return prepare, measured
	}
}

func BenchmarkRivalsInABatch(b *testing.B) {
	for _, kind := range []string{"key", "edge"} {
		for _, order := range []string{"undated", "rising", "falling", "shuffled", "ends", "stays"} {
			editGrowth(b, kind+"/"+order, 500, editRivals(kind, order, true))
		}
	}
}

func BenchmarkRivalsOneByOne(b *testing.B) {
	for _, kind := range []string{"key", "edge"} {
		for _, order := range []string{"undated", "shuffled"} {
			editGrowth(b, kind+"/"+order, 500, editRivals(kind, order, false))
		}
	}
}

func BenchmarkManyProperties(b *testing.B) {
	node := func(id, properties string) editCall {
		return editCall{"add_node", fmt.Sprintf(`{"id":%q,"type":"note","properties":{%s}}`, id, properties)}
	}
	merge := []editCall{{"merge_nodes", `{"keep":"a","merge":["b"]}`}}
	editGrowth(b, "merge", 1500, func(n int) (prepare, measured []editCall) {
		return []editCall{node("a", editList(n, `"k%d":1`)), node("b", editList(n, `"k%d":2`))}, merge
	})
	editGrowth(b, "merge lists", 1500, func(n int) (prepare, measured []editCall) {
		return []editCall{node("a", `"l":[`+editList(n, `"a%d"`)+`]`), node("b", `"l":[`+editList(n, `"b%d"`)+`]`)}, merge
	})
	editGrowth(b, "merge many", 100, func(n int) (prepare, measured []editCall) {
		for i := range n + 1 {
			prepare = append(prepare, node(fmt.Sprint("n", i), fmt.Sprintf(`"same":%d,"list":["%[1]d"],`, i)+editList(20, fmt.Sprint(`"k`, i, `-%d":1`))))
		}
		return editBatch(prepare), []editCall{{"merge_nodes", fmt.Sprintf(`{"keep":"n%d","merge":[%s]}`, n, editList(n, `"n%d"`))}}
	})
	editGrowth(b, "remove", 1500, func(n int) (prepare, measured []editCall) {
		update := fmt.Sprintf(`{"id":"a","remove":[%s],"properties":{%s}}`, editList(n, `"k%d"`), editList(n, `"other%d":1`))
		return []editCall{node("a", editList(n, `"k%d":1`))}, []editCall{{"update_node", update}}
	})
	editGrowth(b, "delete observations", 1500, func(n int) (prepare, measured []editCall) {
		deletion := `{"deletions":[{"entityName":"a","observations":[` + editList(n, `"k%d: 1"`) + `]}]}`
		return []editCall{node("a", editList(n, `"k%d":1`))}, []editCall{{"delete_observations", deletion}}
	})
}
