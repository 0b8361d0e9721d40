package chip

import (
	"maps"
	"slices"
	"strings"
)

// vectorTwins gives, for a CPE's latency, those of the vector instructions that it once stood for too.
func vectorTwins() map[string][]string {
	return map[string][]string{
		"int_cycles":     {"shuffle_cycles"},
		"int_mul_cycles": {"int_mul_cycles"},
		"int_div_cycles": {"int_div_cycles"},
		"float_cycles":   {"half_cycles"},
		"select_cycles":  {"select_cycles", "min_max_cycles"},
		"div_cycles":     {"div_cycles", "div_single_cycles", "div_half_cycles", "reciprocal_cycles"},
		"sqrt_cycles": {
			"sqrt_cycles", "sqrt_single_cycles", "sqrt_half_cycles", "rsqrt_cycles", "rsqrt_single_cycles",
		},
	}
}

// withVectorTwins lets the latencies that a file gives a CPE hold for its vectors, if it says nothing of those.
func (c *Chip) withVectorTwins(values map[string]any) error {
	isOfVectors := func(key string) bool { return strings.HasPrefix(key, "cpe_vector.") }
	if slices.ContainsFunc(slices.Collect(maps.Keys(values)), isOfVectors) {
		return nil
	}
	for _, p := range c.Parameters() {
		name, ofCPE := strings.CutPrefix(p.Key, "cpe.")
		if _, given := values[p.Key]; !ofCPE || !given {
			continue
		}
		for _, twin := range vectorTwins()[name] {
			p.Key = "cpe_vector." + twin
			if err := c.SetParameter(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// withWholeGet keeps the base's hop and ramp out of a file whose gets were fitted with an interval in their place.
func (c *Chip) withWholeGet(values map[string]any) error {
	gives := func(key string) bool { return values[key] != nil }
	parts := []string{"dma.get_hop_ns", "dma.get_ramp_ns"}
	if !gives("dma.get_ns") || c.DMA.GetIntervalNS == 0 || slices.ContainsFunc(parts, gives) {
		return nil
	}
	for _, p := range c.Parameters() {
		if !slices.Contains(parts, p.Key) {
			continue
		}
		p.Value, p.Confidence, p.Range, p.Source = 0, Derived, Range{}, "within the file's dma.get_ns"
		if err := c.SetParameter(p); err != nil {
			return err
		}
	}
	return nil
}
