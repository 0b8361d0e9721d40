package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/swrun/swrun/internal/atomicfile"
	"github.com/swrun/swrun/sim/finding"
)

// JSON encodes the record; equal records give equal bytes. Kernels, metrics and
// findings are never null. JSON has no NaN or infinity, so such a metric becomes a warning.
func (r *Record) JSON() ([]byte, error) {
	out := *r
	out.Format = Format
	out.Kernels = append([]Kernel{}, r.Kernels...)
	out.Findings = append([]finding.Finding{}, r.Findings...)
	out.Warnings = slices.Clone(r.Warnings)
	out.Metrics = map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		if value := r.Metrics[name]; math.IsNaN(value) || math.IsInf(value, 0) {
			out.Warnings = append(out.Warnings, fmt.Sprintf("The metric %s is %v, and is left out.", name, value))
		} else {
			out.Metrics[name] = value
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(out); err != nil {
		return nil, fmt.Errorf("cannot encode the run record: %w", err)
	}
	return text.Bytes(), nil
}

// Save writes the record to a file, whole or not at all.
func (r *Record) Save(path string) error {
	text, err := r.JSON()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
}

// Load reads a record that this or an earlier release saved.
func Load(path string) (*Record, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r Record
	err = json.Unmarshal(text, &r)
	if r.Format > Format {
		return nil, fmt.Errorf("%s is a record of format %d, and this swrun reads up to format %d", path, r.Format, Format)
	}
	if err == nil && r.Format < 1 {
		err = errors.New(`it has no "format"`)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a run record: %w", path, err)
	}
	return &r, nil
}
