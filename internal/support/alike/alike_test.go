package alike

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"
)

func TestTextDiffersOnlyInResults(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		agree bool
	}{
		{"sum 0.30000000000000004", "sum 0.29999999999999999", true},
		{"  1.0000000D+00  2", "  9.9999994D-01  2", true},
		{"mass 12.35", "mass 12.34", true},
		{"drift 1.6123579320647698E-007", "drift 1.6123579720647698E-007", true},
		{"drift 1.6123579320647698E-007", "drift 1.6124579320647698E-007", false},
		{"residual 1.2e-16", "residual -3.4e-15", true},
		{"written Fri Jan  1 07:05:39 2027", "written Fri Jan  1 07:05:52 2027", true},
		{"CPU Time:   12.50 sec", "CPU Time:    0.93 sec", true},
		{"done in 12 ms", "done in 1 ms", true},
		{"time 3.0 energy 5.000", "time 3.0 energy 5.100", false},
		{"sum 1.000000000000000", "sum 1.000001000000000", false},
		{"count 100000", "count 100001", false},
		{"0.1", "0.2", false},
		{"x 1.5", "x NaN", false},
		{"a\nb\n", "a\n", false},
	} {
		if got := Text(strings.NewReader(c.a), strings.NewReader(c.b)); (got == "") != c.agree {
			t.Errorf("%q and %q: %q", c.a, c.b, got)
		}
	}
}

// history is a header of any length, then whole numbers, doubles and singles.
func history(order binary.ByteOrder, padding int, stamp time.Time, change func(i int, x float64) float64) []byte {
	data := fmt.Appendf(make([]byte, padding+1), "history: %s\x00", stamp.Format(time.DateTime))
	data, _ = binary.Append(data, order, []int32{int32(stamp.Unix()), 3, int32(change(-1, 500))})
	for i := range 500 {
		data, _ = binary.Append(data, order, change(i, 2+math.Sin(float64(i))))
	}
	for i := 500; i < 1000; i++ {
		data, _ = binary.Append(data, order, float32(change(i, 2+math.Sin(float64(i)))))
	}
	return data
}

func TestBinaryFilesDifferOnlyInResults(t *testing.T) {
	section := func(data []byte) *io.SectionReader {
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	rounded := func(i int, x float64) float64 {
		switch {
		case i < 0:
			return x
		case i < 500:
			return x * (1 + 1e-14)
		}
		return x * (1 + 3e-7)
	}
	now := time.Now()
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		for padding := range 8 {
			was := history(order, padding, now, func(_ int, x float64) float64 { return x })
			if got := File(section(was), section(history(order, padding, now.Add(time.Minute), rounded))); got != "" {
				t.Errorf("%v after %d bytes: rounding and stamps differ: %s", order, padding, got)
			}
			for _, wrong := range []int{-1, 0, 77, 499, 500, 776, 777, 999} {
				is := history(order, padding, now, func(i int, x float64) float64 {
					if i == wrong {
						return x * 1.01
					}
					return x
				})
				if File(section(was), section(is)) == "" {
					t.Errorf("%v after %d bytes: element %d is wrong, unnoticed", order, padding, wrong)
				}
			}
		}
	}
}

func TestASlowerMachineShowsWhichNumbersAreTimings(t *testing.T) {
	const was, retimed = "mixing 0.050 ( 5.81 %) sum 1.500\n", "mixing 0.350 ( 5.92 %) sum 1.500\n"
	for is, agree := range map[string]bool{
		"mixing 0.081 (13.66 %) sum 1.500\n": true,
		"mixing 0.081 (13.66 %) sum 1.600\n": false,
	} {
		how := Text(WithoutTimings(strings.NewReader(was), strings.NewReader(is), strings.NewReader(retimed)))
		if (how == "") != agree {
			t.Errorf("%q: %q", is, how)
		}
	}
}

func TestAFieldAtRestMayHoldOtherNoise(t *testing.T) {
	field := func(scale, noise, last float32) *io.SectionReader {
		var numbers []float32
		for i := range 100 {
			numbers = append(numbers, scale*(1+float32(i)/7))
		}
		for i := range 100 {
			numbers = append(numbers, noise*float32(i+1))
		}
		data, _ := binary.Append(nil, binary.BigEndian, append(numbers, last))
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	if how := File(field(1, 1e-25, 2e-12), field(1+3e-7, -3e-24, 2.01e-12)); how != "" {
		t.Error(how)
	}
	if File(field(1, 1e-25, 2e-12), field(1+3e-7, 1e-25, 3e-12)) == "" {
		t.Error("a small result is wrong, unnoticed")
	}
}
