package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// mostBytes is several times the largest record that a run can write.
	mostBytes = 256 << 20
	// mostSeconds is far beyond the longest run, and keeps sums and ratios finite.
	mostSeconds = 1e9
)

// Load reads a record that this or an earlier release saved.
func Load(path string) (*Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), mostBytes+1))
	if err != nil {
		return nil, err
	}
	r, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return r, nil
}

// decode's error completes a sentence that opens with the file's name.
func decode(text []byte) (*Record, error) {
	start := text[:min(len(text), 100)]
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("is empty, and so no run record")
	case bytes.Contains(start, []byte(`"traceEvents"`)):
		return nil, errors.New("is a trace, not a run record: open it in Perfetto, and save a record with --json")
	case len(text) > mostBytes:
		return nil, fmt.Errorf("is not a run record: it is larger than %d MB", mostBytes>>20)
	}
	var r Record
	err := json.Unmarshal(text, &r)
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case broken && endsEarly(text) && bytes.Contains(start, []byte(`"format"`)):
		return nil, fmt.Errorf("is truncated: the run record breaks off after %d bytes; copy or save it again",
			len(text))
	case broken:
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("is not a run record: line %d is not JSON: %w", line, err)
	case r.Format > Format:
		return nil, fmt.Errorf("is a record of format %d, and this swrun reads up to format %d: use a newer swrun",
			r.Format, Format)
	case r.Kernels == nil || r.Format < 1 && !mistyped:
		return nil, errors.New(`is not a run record: it has no "format" and "kernels"; save one with --json`)
	case mistyped:
		err = fmt.Errorf("%q cannot be this %s", mismatch.Field, mismatch.Value)
	case err == nil:
		err = cmp.Or(r.check(), checkTimes(text))
	}
	if err != nil {
		return nil, fmt.Errorf("is a damaged run record: %w", err)
	}
	return &r, nil
}

func endsEarly(text []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(&struct{}{}), io.ErrUnexpectedEOF)
}

// checkTimes refuses a time that is null or missing, which would be read as 0.
func checkTimes(text []byte) error {
	type timed struct{ Seconds *float64 }
	var r struct {
		timed
		Kernels, Serial []timed
		Steady          *timed
	}
	err := json.Unmarshal(text, &r)
	if err != nil {
		return err
	}
	all := slices.Concat([]timed{r.timed}, r.Kernels, r.Serial)
	if r.Steady != nil {
		all = append(all, *r.Steady)
	}
	if slices.Contains(all, timed{}) {
		return errors.New(`"seconds" is null or missing, and must be a number`)
	}
	return nil
}

// check refuses what no run writes, and what the reports rely on not to meet.
func (r *Record) check() error {
	times := []float64{r.Seconds, r.BaselineSeconds}
	for _, k := range slices.Concat(r.Kernels, r.Serial) {
		times = append(append(times, k.Seconds, k.BaselineSeconds), k.Load...)
	}
	if s := r.Steady; s != nil {
		times = append(times, s.Seconds, s.BaselineSeconds)
	}
	if p := r.Profile; p != nil {
		for i, s := range p.Samples {
			if len(s.Stack) == 0 || slices.Min(s.Stack) < 0 || slices.Max(s.Stack) >= len(p.Frames) {
				return fmt.Errorf("the stack of sample %d is not among the profile's frames", i)
			}
			times = append(times, s.Seconds)
		}
	}
	if s := r.Sweep; s != nil {
		for i, p := range s.Runs {
			if len(p.Values) != len(s.Keys) || len(s.Keys) == 0 {
				return fmt.Errorf("run %d of its sweep has %d values for %d keys", i, len(p.Values), len(s.Keys))
			}
			times = append(times, p.Seconds)
		}
	}
	if i := slices.IndexFunc(times, func(t float64) bool { return t < 0 || t > mostSeconds }); i >= 0 {
		return fmt.Errorf("it has a time of %g seconds", times[i])
	}
	return nil
}
