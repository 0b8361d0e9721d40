package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/sim/finding"
)

// JSON encodes the record; equal records give equal bytes. Kernels, metrics and
// findings are never null. JSON has no NaN or infinity, so such a metric becomes a warning.
func (r *Record) JSON() ([]byte, error) {
	out := struct {
		Record
		Ceiling float64 `json:"ceiling,omitempty"`
	}{Record: *r}
	if r.Speedup > 0 && !math.IsInf(r.Ceiling(), 1) {
		out.Ceiling = r.Ceiling()
	}
	out.Format = Format
	out.Kernels = append([]Kernel{}, r.Kernels...)
	out.Findings = append([]finding.Finding{}, r.Findings...)
	metrics, warnings := r.finiteMetrics()
	out.Metrics, out.Warnings = metrics, slices.Concat(r.Warnings, warnings)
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

func (r *Record) finiteMetrics() (metrics map[string]float64, warnings []string) {
	metrics = map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		if value := r.Metrics[name]; math.IsNaN(value) || math.IsInf(value, 0) {
			warnings = append(warnings, fmt.Sprintf("The metric %s is %v, and is left out.", name, value))
		} else {
			metrics[name] = value
		}
	}
	return metrics, warnings
}
