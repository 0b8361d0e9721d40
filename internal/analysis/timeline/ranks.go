package timeline

import (
	"fmt"
	"io"
	"os"

	"github.com/swrun/swrun/sim/cg"
)

// What stands before and after a trace's events.
const (
	header = `{"displayTimeUnit":"ns","traceEvents":[` + "\n"
	footer = "\n]}\n"
)

// message writes one end of an arrow, with a mark for it to hang on that tells of the message.
func (s *stream) message(t *track, e cg.Event) {
	phase, name, sender := `"s"`, "message to", s.rank
	if e.Kind == cg.Received {
		phase, name, sender = `"f","bp":"e"`, "message from", e.Peer
	}
	place := fmt.Sprintf(`"pid":%d,"tid":%d,"ts":%s`, s.pid, t.tid, microseconds(nil, nanoseconds(e.At)))
	text := fmt.Appendf(nil, ",\n"+`{"ph":"X",%s,"dur":0,"name":"%s rank %d","args":{"bytes":%d}}`, place, name,
		e.Peer, e.Bytes)
	text = fmt.Appendf(text, ",\n"+`{"ph":%s,%s,"cat":"mpi","name":"message","id":%d}`, phase, place,
		e.Serial<<rankBits|int64(sender))
	s.hold(t, e.At, text)
}

// rankBits is the part of an arrow's id that holds the sender.
const rankBits = 20

// Join writes the finished traces in some files as one.
func Join(out io.Writer, paths []string) error {
	opening := header
	for _, path := range paths {
		if err := appendEvents(out, opening, path); err != nil {
			return err
		}
		opening = ",\n"
	}
	_, err := io.WriteString(out, footer)
	return err
}

func appendEvents(out io.Writer, opening, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = io.WriteString(out, opening)
	}
	if err == nil {
		_, err = io.Copy(out, io.NewSectionReader(file, int64(len(header)), size-int64(len(header+footer))))
	}
	return err
}
