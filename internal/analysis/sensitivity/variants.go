package sensitivity

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// negligible is the share of a speedup below which a parameter's influence is not listed.
const negligible = 1e-3

// variant is one assumed parameter at one end of its range.
type variant struct {
	chip.Parameter
	end     float64
	effects []float64 // on the whole speedup and then on each kernel's, as factors
}

// variantsOf lists the ends of every assumed range, those of one parameter together.
func variantsOf(c chip.Chip) (variants []*variant) {
	for _, p := range c.Parameters() {
		for _, end := range []float64{p.Range.Low, p.Range.High} {
			if p.Confidence == chip.Assumed && end != p.Value {
				variants = append(variants, &variant{Parameter: p, end: end})
			}
		}
	}
	return variants
}

// with applies variants to a chip, except any that its other parameters rule out.
func with(c chip.Chip, variants ...*variant) chip.Chip {
	for _, v := range variants {
		if next := c; next.SetValue(v.Key, v.end) == nil && next.Validate() == nil {
			c = next
		}
	}
	return c
}

// extremes picks for each parameter the end that moves one speedup furthest
// down (-1) or up (+1), if either does.
func extremes(variants []*variant, part int, direction float64) (picked []*variant) {
	for _, v := range variants {
		last := len(picked) - 1
		switch {
		case direction*(v.effects[part]-1) <= 0:
		case last < 0 || picked[last].Key != v.Key:
			picked = append(picked, v)
		case direction*(v.effects[part]-picked[last].effects[part]) > 0:
			picked[last] = v
		}
	}
	return picked
}

func product(variants []*variant, part int) float64 {
	factor := 1.0
	for _, v := range variants {
		factor *= v.effects[part]
	}
	return factor
}

// influencesOf ranks the parameters by how far each alone moves the whole speedup.
func influencesOf(variants []*variant, speedup float64) []record.Influence {
	influences := []record.Influence{}
	for _, v := range variants {
		if len(influences) == 0 || influences[len(influences)-1].Key != v.Key {
			influences = append(influences, record.Influence{
				Key: v.Key, Values: record.Interval(v.Range), Speedup: record.Interval{Low: speedup, High: speedup},
			})
		}
		in, moved := &influences[len(influences)-1].Speedup, speedup*v.effects[0]
		in.Low, in.High = min(in.Low, moved), max(in.High, moved)
	}
	width := func(in record.Influence) float64 { return in.Speedup.High/in.Speedup.Low - 1 }
	slices.SortStableFunc(influences, func(a, b record.Influence) int { return cmp.Compare(width(b), width(a)) })
	return slices.DeleteFunc(influences, func(in record.Influence) bool { return width(in) < negligible })
}

// leaders returns the variants of the n parameters that matter most.
func leaders(variants []*variant, n int) []*variant {
	influences := influencesOf(variants, 1)
	influences = influences[:min(n, len(influences))]
	return slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool {
		return !slices.ContainsFunc(influences, func(in record.Influence) bool { return in.Key == v.Key })
	})
}
