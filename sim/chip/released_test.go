package chip

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// The release that wrote format 1 made this file, with every parameter that it had. Never edit it.
func TestAFullFormat1FileLosesNothing(t *testing.T) {
	const path = "testdata/format1-full.toml"
	c, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	var read, written map[string]any
	for tree, text := range map[*map[string]any][]byte{&read: text, &written: c.TOML()} {
		err := toml.Unmarshal(text, tree)
		if err != nil {
			t.Fatal(err)
		}
	}
	compared := 0
	for section, table := range read {
		old, _ := table.(map[string]any) // format and base are no tables
		again, _ := written[section].(map[string]any)
		for key, parameter := range old {
			compared++
			if !reflect.DeepEqual(again[key], parameter) {
				t.Errorf("%s.%s was %v, and is %v", section, key, parameter, again[key])
			}
		}
	}
	if compared != 88 || c.CPE.ClockGHz != 2 || c.LDM.KB != 512 {
		t.Errorf("%d parameters, with %v", compared, c.Differences())
	}
}

func TestALatencyHoldsForVectorsInAFileThatSaysNothingOfThem(t *testing.T) {
	built := Default().Vector
	for text, want := range map[string][3]int{
		"cpe.div_cycles = 19":                             {19, 19, built.SqrtCycles},
		"cpe.div_cycles = 19\ncpe_vector.sqrt_cycles = 9": {built.DivCycles, built.DivSingleCycles, 9},
		"mpe.div_cycles = 19":                             {built.DivCycles, built.DivSingleCycles, built.SqrtCycles},
	} {
		c, err := Read("old.toml", strings.NewReader(text))
		if got := [3]int{c.Vector.DivCycles, c.Vector.DivSingleCycles, c.Vector.SqrtCycles}; err != nil || got != want {
			t.Errorf("%q gives %v, want %v: %v", text, got, want, err)
		}
	}
}

func TestGetsThatWereFittedWithAnIntervalPayNoHopOrRamp(t *testing.T) {
	built := Default().DMA
	for text, want := range map[string][2]float64{
		"dma.get_ns = 190\ndma.get_interval_ns = 120":                     {0, 0},
		"dma.get_ns = 190\ndma.get_interval_ns = 120\ndma.get_hop_ns = 9": {9, built.GetRampNS},
		"dma.get_ns = 190":          {built.GetHopNS, built.GetRampNS},
		"dma.get_interval_ns = 120": {built.GetHopNS, built.GetRampNS},
	} {
		c, err := Read("old.toml", strings.NewReader(text))
		if got := [2]float64{c.DMA.GetHopNS, c.DMA.GetRampNS}; err != nil || got != want {
			t.Errorf("%q gives %v, want %v: %v", text, got, want, err)
		}
	}
}
