package bert

import (
	"fmt"
	"math"

	"loregraph/internal/embed/kernel"
)

// Encode returns a row for each token.
func (m *Model) Encode(ids []int32) (kernel.Matrix, error) {
	c, n := m.config, len(ids)
	if n == 0 || n > c.Positions {
		return kernel.Matrix{}, fmt.Errorf("the model can't take %d tokens", n)
	}
	state := kernel.NewMatrix(n, c.Hidden)
	if err := m.lookUp(state, ids); err != nil {
		return kernel.Matrix{}, err
	}
	p := pass{
		config: c, n: n, state: state, inner: kernel.NewMatrix(n, c.Inner), scores: kernel.NewMatrix(n, n),
		queries: kernel.NewMatrix(n, c.Hidden), keys: kernel.NewMatrix(n, c.Hidden), values: kernel.NewMatrix(n, c.Hidden),
		context: kernel.NewMatrix(n, c.Hidden), change: kernel.NewMatrix(n, c.Hidden),
	}
	for i := range m.layers {
		p.attend(&m.layers[i])
		p.feedForward(&m.layers[i])
	}
	return state, nil
}

// lookUp fills state with the embeddings of the words and their places. A text is all one segment.
func (m *Model) lookUp(state kernel.Matrix, ids []int32) error {
	for at, id := range ids {
		if id < 0 || int(id) >= m.config.Words {
			return fmt.Errorf("the tokenizer does not belong to the model, which has no token %d", id)
		}
		row := state.Row(at)
		if err := readFloats(m.tensors.file, row, m.words+4*int64(id)*int64(len(row))); err != nil {
			return err
		}
		for i, x := range m.segments.Row(0) {
			row[i] += x
		}
		m.norm.add(row, m.positions.Row(at))
	}
	return nil
}

// pass is the working memory for n tokens.
type pass struct {
	config                                                       config
	n                                                            int
	state, queries, keys, values, scores, context, inner, change kernel.Matrix
	head                                                         kernel.Linear
}

func (p *pass) attend(l *layer) {
	l.query.Apply(p.queries, p.state, p.n)
	l.key.Apply(p.keys, p.state, p.n)
	l.value.Apply(p.values, p.state, p.n)
	hidden := p.config.Hidden
	size := hidden / p.config.Heads
	for at := 0; at < hidden; at += size {
		p.head.Load(p.keys.Data[at:], nil, p.n, hidden, size, 1)
		p.head.Apply(p.scores, p.queries.From(at), p.n)
		kernel.Softmax(p.scores, p.n, p.n, float32(1/math.Sqrt(float64(size))))
		p.head.Load(p.values.Data[at:], nil, size, 1, p.n, hidden)
		p.head.Apply(p.context.From(at), p.scores, p.n)
	}
	l.mix.Apply(p.change, p.context, p.n)
	p.addChange(l.attentionNorm)
}

func (p *pass) feedForward(l *layer) {
	l.expand.Apply(p.inner, p.state, p.n)
	kernel.GELU(p.inner)
	l.shrink.Apply(p.change, p.inner, p.n)
	p.addChange(l.outputNorm)
}

func (p *pass) addChange(then norm) {
	for i := range p.n {
		then.add(p.state.Row(i), p.change.Row(i))
	}
}

// norm is a layer normalisation.
type norm struct {
	gain, bias []float32
	epsilon    float64
}

// add adds change to row, and normalises the sum.
func (n norm) add(row, change []float32) {
	var sum, squares float64
	for i := range row {
		row[i] += change[i]
		x := float64(row[i])
		sum += x
		squares += x * x
	}
	mean := sum / float64(len(row))
	variance := max(squares/float64(len(row))-mean*mean, 0)
	shift, scale := float32(mean), float32(1/math.Sqrt(variance+n.epsilon))
	for i, x := range row {
		row[i] = (x-shift)*scale*n.gain[i] + n.bias[i]
	}
}
