package owner

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"loregraph/internal/args"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// protocol is the version of what passes on the owner's socket. Adding a field
// does not change it; anything that an older peer would misread does. So does a
// new safeguard, since an older owner would carry out calls without it.
const protocol = 6

// A connection carries one call at a time. The caller sends a header frame and
// a request frame. The owner sends alive frames until it has a result or a failure.
type frameKind byte

const (
	headerFrame   frameKind = 'c'
	requestFrame  frameKind = 'a'
	aliveFrame    frameKind = '.'
	progressFrame frameKind = 'p'
	resultFrame   frameKind = 'r'
	failureFrame  frameKind = 'f'
	lateFrame     frameKind = 'l' // the call was too old to be run; send it again
	identityFrame frameKind = 'i' // the memory's identity, if the caller does not have it yet
)

const (
	aliveEvery = time.Second
	// silence is how long a caller waits for any frame before it gives up.
	silence = 5 * time.Second
	// A call older than tooLate is not begun, as its caller may have given up
	// and reported a failure.
	tooLate = 3 * time.Second

	maxHeaderFrame  = 64 << 10
	maxRequestFrame = 4 * args.MaxBytes // it may be longer than the arguments that it came from
	maxResultFrame  = 1 << 30
)

// header is the content of a header frame.
type header struct {
	Token     string        `json:"token"`
	Sent      int64         `json:"sent"` // Unix milliseconds
	Operation string        `json:"operation"`
	Caller    caller.Caller `json:"caller"`
	// Memory is the one that the caller has used at this path.
	Memory memory.Identity `json:"memory"`
}

// failure is the content of a failure frame: an error, with the parts that replies leave out.
type failure struct {
	Error      *fault.Error    `json:"error"`
	Commands   []fault.Command `json:"commands,omitempty"`
	Plain      *fault.Plain    `json:"plain,omitempty"`
	NeedsSetUp bool            `json:"needs_set_up,omitempty"`
	// OtherMemory says that the call was not run, because the memory is not the caller's.
	OtherMemory bool `json:"other_memory,omitempty"`
}

func failureOf(err error) *failure {
	e := fault.From(err)
	return &failure{Error: e, Commands: e.Commands, Plain: e.Plain, NeedsSetUp: e.NeedsSetUp}
}

// wire reads and writes frames: a kind, a length, and that many bytes.
type wire struct {
	net.Conn
	in      *bufio.Reader
	out     *bufio.Writer
	sending sync.Mutex
}

func newWire(conn net.Conn) *wire {
	const buffer = 32 << 10
	return &wire{Conn: conn, in: bufio.NewReaderSize(conn, buffer), out: bufio.NewWriterSize(conn, buffer)}
}

// put buffers a frame. Any error shows when the buffer is flushed.
func (w *wire) put(kind frameKind, body []byte) {
	_, _ = w.out.Write(binary.BigEndian.AppendUint32([]byte{byte(kind)}, uint32(len(body))))
	_, _ = w.out.Write(body)
}

func (w *wire) send(kind frameKind, body []byte) error {
	w.sending.Lock()
	defer w.sending.Unlock()
	_ = w.SetWriteDeadline(time.Now().Add(silence))
	w.put(kind, body)
	return w.out.Flush()
}

// hangUp cancels the call under way. The owner then has a moment to wind it
// up, so that what it still stores is there for the caller's next call.
func (w *wire) hangUp() {
	const windUp = 2 * time.Second
	_ = w.Conn.(*net.UnixConn).CloseWrite() // if that fails, Close tells the owner
	time.AfterFunc(windUp, func() { _ = w.Close() })
}

func (w *wire) receive(most int) (frameKind, []byte, error) {
	var head [5]byte
	if _, err := io.ReadFull(w.in, head[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(head[1:])
	if int64(size) > int64(most) {
		return 0, nil, errors.New("the frame is too large")
	}
	body := make([]byte, size)
	_, err := io.ReadFull(w.in, body)
	return frameKind(head[0]), body, err
}
