package replay

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/swrun/swrun/internal/support/spell"
)

// Options is which of VOCL-FT's optimisations are on.
type Options struct {
	// Each of these leaves arrays out of a checkpoint: those that no kernel has used
	// in the epoch, that none has ever written, that none has written in the epoch,
	// and that the workload has declared scratch.
	Unmodified, ReadOnly, EpochReadOnly, Scratch bool
	// HostDirty ends an epoch only where the host takes over, at the end of a time step, and not at every join.
	HostDirty bool
	// Skip is how many such ends go by for each checkpoint.
	Skip int
}

// Parse turns the switches of --replay into options. Without any, all are on.
func Parse(switches map[string]string) (Options, error) {
	o := Options{true, true, true, true, true, 1}
	fields := map[string]*bool{
		"unmodified": &o.Unmodified, "read-only": &o.ReadOnly, "epoch-read-only": &o.EpochReadOnly,
		"scratch": &o.Scratch, "host-dirty": &o.HostDirty,
	}
	for _, name := range slices.Sorted(maps.Keys(switches)) {
		var err error
		switch value := switches[name]; {
		case name == "skip":
			o.Skip, err = strconv.Atoi(value)
			if err != nil || o.Skip < 1 {
				return o, fmt.Errorf("--replay skip takes a whole number, 1 or more, not %q", value)
			}
		case name == "host-buffers":
			return o, fmt.Errorf("--replay has no switch %s: it spares copies between host and device, "+
				"and here the two share their memory", name)
		case fields[name] == nil:
			known := append(slices.Sorted(maps.Keys(fields)), "skip")
			return o, fmt.Errorf("--replay has no switch %q%s", name, spell.Hint(name, known))
		case value != "on" && value != "off":
			return o, fmt.Errorf("--replay %s must be on or off, not %q", name, value)
		default:
			*fields[name] = value == "on"
		}
	}
	return o, nil
}
