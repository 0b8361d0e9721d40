package driver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/sim/finding"
)

// chip returns the chip that the objects are bound to, if any is.
func (records linkRecords) chip() (string, error) {
	if len(records.chips) == 0 {
		return "", nil
	}
	first := records.chips[0]
	for _, other := range records.chips {
		if other.name != first.name {
			return "", fmt.Errorf("%s was compiled for the %s, and %s for the %s; "+
				"rebuild them with one chip's compilers", first.File, first.name, other.File, other.name)
		}
	}
	return first.name, nil
}

// checkMPECalls refuses host code that calls into a slave file, which on the chip holds other instructions.
func (records linkRecords) checkMPECalls(b bridges) error {
	const advice = "the MPE cannot call %s, which was compiled only for CPEs; spawn it, " +
		"or compile its file for the host too"
	for _, call := range records.mpeCalls {
		if definition, ok := records.cpe[call.symbol]; ok && definition.inSlaveFile || b[call.symbol] {
			return fmt.Errorf("%s:%d: "+advice, call.File, call.Line, call.name)
		}
	}
	for _, symbol := range slices.Sorted(maps.Keys(b)) {
		if b[symbol] && !strings.HasPrefix(symbol, slavePrefix) &&
			!slices.ContainsFunc(records.calls, func(call linkRecord) bool { return call.symbol == symbol }) {
			definition := records.cpe[otherSide(symbol)]
			return fmt.Errorf("%s:%d: "+advice, definition.File, definition.Line, definition.name)
		}
	}
	return nil
}

// missingSlaveFunction is the finding for a slave_ symbol that only the host has a function for.
func missingSlaveFunction(use, definition linkRecord) finding.Finding {
	name := strings.TrimPrefix(use.name, slavePrefix)
	f := finding.Finding{
		Kind: finding.HostOnlyCall, Severity: finding.Error, Position: use.Position, CPE: finding.MPE,
		Message: fmt.Sprintf("CPE code needs %s, which was not built for CPEs: no object defines %s", name, use.symbol),
		Fix: fmt.Sprintf("compile the file that defines %s with -mslave (-slave for sw5cc, "+
			"--slave FILE for swrun run); one file can be compiled for both sides", name),
	}
	if definition.File != "" {
		f.Notes = []finding.Note{{
			Message: name + " is defined here, in a file that was compiled for the host", Position: definition.Position,
		}}
	}
	return f
}
