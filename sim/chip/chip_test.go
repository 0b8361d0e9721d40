package chip

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"testing"
)

func TestBuiltInChipsAccountForEveryParameter(t *testing.T) {
	for _, name := range Names() {
		c, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range c.Parameters() {
			if p.Confidence == Given || p.Source == "" || p.Source == name+".toml" {
				t.Errorf("%s.toml gives %s no source or confidence", name, p.Key)
			}
		}
		if changed := c.Differences(); changed != nil {
			t.Errorf("%s differs from itself in %v", name, changed)
		}
	}
}

func TestBothEndsOfEveryRangeMakeAValidChip(t *testing.T) {
	for _, name := range Names() {
		base, _ := Load(name)
		for _, p := range base.Parameters() {
			if p.Range == (Range{}) {
				continue
			}
			for _, end := range []float64{p.Range.Low, p.Range.High} {
				c := base
				if err := c.SetValue(p.Key, end); err != nil {
					t.Error(err)
				}
				if err := c.Validate(); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
}

func TestPeakIsThePublishedOne(t *testing.T) {
	for name, want := range map[string]float64{"sw26010pro": 2304, "sw26010": 742.4} {
		c, _ := Load(name)
		got := c.CPE.ClockGHz * float64(2*c.CPE.FloatPipes*c.CPE.VectorLanes*CPEs)
		if math.Abs(got-want) > 1e-9 {
			t.Errorf("%s peaks at %v GF a group, want %v", name, got, want)
		}
	}
}

func find(c Chip, key string) Parameter {
	return c.Parameters()[slices.Index(Keys(), key)]
}

func TestASetValueIsNoLongerAssumedAndCopiesKeepTheirs(t *testing.T) {
	base := Default()
	c := base
	before := find(base, "sync.spawn_ns")
	if err := c.Set("sync.spawn_ns", before.Text()); err != nil {
		t.Fatal(err)
	}
	c.CPE.ClockGHz = 1
	for _, key := range []string{"sync.spawn_ns", "cpe.clock_ghz"} {
		if p := find(c, key); p.Confidence != Given || p.Range != (Range{}) || p.Unit == "" {
			t.Errorf("after a change: %+v", p)
		}
	}
	if after := find(base, "sync.spawn_ns"); after != before || after.Confidence != Assumed {
		t.Errorf("the copy changed the original to %+v", after)
	}
	if got := c.Differences(); !maps.Equal(got, map[string]float64{"cpe.clock_ghz": 1}) {
		t.Errorf("differences: %v", got)
	}
}

func TestSetRefusesByName(t *testing.T) {
	for _, test := range [][3]string{
		{"cpe.clock", "2", `unknown chip parameter "cpe.clock"; did you mean cpe.clock_ghz?`},
		{"cpe.clock_ghz", "2,5", `cpe.clock_ghz must be a number from 0.05 to 20, not "2,5"`},
		{"cpe.clock_ghz", "NaN", `cpe.clock_ghz must be a number from 0.05 to 20, not NaN`},
		{"cache.ways", "2.5", `cache.ways must be a whole number from 1 to 16, not 2.5`},
		{"rma.present", "2", `rma.present must be true or false, not "2"`},
	} {
		c := Default()
		if err := c.Set(test[0], test[1]); err == nil || err.Error() != test[2] {
			t.Errorf("%s=%s: got %v, want %s", test[0], test[1], err, test[2])
		}
	}
}

func TestAWrittenFileReadsBackWithItsSources(t *testing.T) {
	for _, name := range Names() {
		c, _ := Load(name)
		fitted := Parameter{Key: "dma.get_ns", Value: 1000.0 / 7, Confidence: Derived,
			Source: "a \"fit\"\n\\ to\x7f 数据.csv", Range: Range{100, 200.5}}
		if err := c.SetParameter(fitted); err != nil {
			t.Fatal(err)
		}
		back, err := Read("fit.toml", bytes.NewReader(c.TOML()))
		if err != nil {
			t.Fatal(err)
		}
		if back.Name != name || !slices.Equal(back.Parameters(), c.Parameters()) {
			t.Errorf("wrote\n%s\nread\n%s", c.TOML(), back.TOML())
		}
	}
}
