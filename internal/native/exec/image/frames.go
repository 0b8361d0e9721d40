package image

import (
	"bytes"
	"encoding/json"

	"github.com/swrun/swrun/sim/finding"
)

// Frame is what a function of CPE code keeps on the stack.
type Frame struct {
	Bytes  uint64
	Arrays []FrameArray
}

// FrameArray is one of a frame's larger variables.
type FrameArray struct {
	Variable string
	Bytes    uint64
	finding.Position
}

// Frame reads what plugin/checks/frames.cc wrote of the function of CPE code that holds an address.
func (im *Image) Frame(pc uint64) (frame Frame) {
	section := im.file.Section(".swrun.frames")
	if section == nil {
		return frame
	}
	const addressBytes = 8
	var nearest uint64
	var found []byte
	for records, _ := section.Data(); len(records) > addressBytes; {
		start := im.file.ByteOrder.Uint64(records)
		text, rest, _ := bytes.Cut(records[addressBytes:], []byte{0})
		if nearest < start && start <= pc {
			nearest, found = start, text
		}
		records = rest
	}
	_ = json.Unmarshal(found, &frame) // it only adds to a finding
	return frame
}
