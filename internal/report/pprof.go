package report

import (
	"bytes"
	"cmp"
	"errors"
	"math"

	"github.com/google/pprof/profile"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// Pprof is the record's profile for go tool pprof.
func Pprof(r *record.Record) ([]byte, error) {
	if r.Profile == nil {
		return nil, errors.New("the record holds no profile, since it is not that of a run which timed any code")
	}
	// A mapping that claims its symbols keeps pprof from looking for a binary.
	program := &profile.Mapping{
		ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
	}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{
			{Type: "cycles", Unit: "count"}, {Type: "stall_cycles", Unit: "count"}, {Type: "misses", Unit: "count"},
			{Type: "dma_bytes", Unit: "bytes"}, {Type: "flops", Unit: "count"}, {Type: "time", Unit: "nanoseconds"},
		},
		DefaultSampleType: "cycles",
		Mapping:           []*profile.Mapping{program},
		Comments:          []string{"Simulated: " + Clean(describe(r))},
	}
	functions := map[record.Frame]*profile.Function{}
	for i, frame := range r.Profile.Frames {
		key := record.Frame{Function: Clean(frame.Function), File: Clean(frame.File)}
		if functions[key] == nil {
			// With no system name pprof leaves the name as it is, and does not strip what looks like arguments.
			functions[key] = &profile.Function{ID: uint64(len(functions) + 1), Name: key.Function, Filename: key.File}
			p.Function = append(p.Function, functions[key])
		}
		p.Location = append(p.Location, &profile.Location{
			ID: uint64(i + 1), Mapping: program, Line: []profile.Line{{
				Function: functions[key], Line: int64(frame.Line),
			}},
		})
	}
	for _, s := range r.Profile.Samples {
		sample := &profile.Sample{
			Value: []int64{
				s.Cycles, records.Stalls(s.Cost), s.Misses, s.DMABytes, s.Flops, int64(math.Round(s.Seconds * 1e9)),
			},
			Label: map[string][]string{"kernel": {Clean(cmp.Or(s.Kernel, "(none)"))}, "core": {Clean(s.Core)}},
		}
		for _, frame := range s.Stack {
			sample.Location = append(sample.Location, p.Location[frame])
		}
		p.Sample = append(p.Sample, sample)
	}
	var out bytes.Buffer
	err := p.Write(&out)
	return out.Bytes(), err
}
