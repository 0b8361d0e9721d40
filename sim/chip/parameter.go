package chip

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/support/spell"
)

// Confidence says how a parameter's value is known.
type Confidence string

// The confidences.
const (
	Measured Confidence = "measured" // on hardware, or stated by the vendor
	Derived  Confidence = "derived"  // from measurements, or from one secondary source
	Assumed  Confidence = "assumed"  // a guess, within a plausible range
	Given    Confidence = "given"    // set by the user
)

// Range is the interval in which a parameter plausibly lies. It is zero if none is stated.
type Range struct{ Low, High float64 }

// Parameter is one number of a chip, with where it came from.
type Parameter struct {
	Key        string
	Value      float64 // 0 or 1 for a switch
	Unit       string
	Source     string
	Confidence Confidence
	Range      Range
	// Kind is reflect.Float64, reflect.Int or reflect.Bool.
	Kind reflect.Kind
	// Limit bounds the values that the model accepts.
	Limit Range
}

// Text spells the value as a chip file does.
func (p Parameter) Text() string {
	if p.Kind == reflect.Bool {
		return strconv.FormatBool(p.Value != 0)
	}
	return number(p.Value)
}

// origins is replaced and never changed, so that copies of a Chip are independent.
type origins struct{ byKey map[string]Parameter }

// Parameters lists all of the chip's parameters, in the order of a chip file.
func (c *Chip) Parameters() []Parameter {
	var all []Parameter
	for _, f := range fields() {
		all = append(all, c.parameter(f))
	}
	return all
}

func (c *Chip) parameter(f field) Parameter {
	var p Parameter
	if c.origins != nil {
		p = c.origins.byKey[f.key]
	}
	if value := f.get(c); value != p.Value || p.Key == "" {
		p = Parameter{Key: f.key, Value: value, Unit: p.Unit, Confidence: Given, Source: "set by the user"}
	}
	p.Kind, p.Limit = f.kind, Range{f.min, f.max}
	return p
}

// Get returns one parameter's value.
func (c *Chip) Get(key string) (float64, error) {
	f, err := fieldOf(key)
	if err != nil {
		return 0, err
	}
	return f.get(c), nil
}

// Set changes one parameter to a value as a user types it. Call Validate after the last change.
func (c *Chip) Set(key, text string) error {
	f, err := fieldOf(key)
	if err != nil {
		return err
	}
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	if f.kind == reflect.Bool {
		var on bool
		on, err = strconv.ParseBool(text)
		value = truth(on)
	}
	if err != nil {
		return f.refuse(strconv.Quote(text))
	}
	return c.SetValue(key, value)
}

// SetValue changes one parameter, which is then Given. Call Validate after the last change.
func (c *Chip) SetValue(key string, value float64) error {
	return c.SetParameter(Parameter{Key: key, Value: value, Confidence: Given, Source: "set by the user"})
}

// SetParameter changes one parameter along with its source, confidence and range.
// The unit may be left empty. Call Validate after the last change.
func (c *Chip) SetParameter(p Parameter) error {
	f, err := fieldOf(p.Key)
	if err != nil {
		return err
	}
	if err := f.check(p.Value); err != nil {
		return err
	}
	byKey := map[string]Parameter{}
	if c.origins != nil {
		byKey = maps.Clone(c.origins.byKey)
	}
	if old, known := byKey[p.Key]; known {
		if p.Unit != "" && !strings.EqualFold(p.Unit, old.Unit) {
			return refuse(fmt.Sprintf("the unit of %s is %q, not %q", p.Key, old.Unit, p.Unit), p.Key)
		}
		p.Unit = old.Unit
	}
	if err := f.checkOrigin(p); err != nil {
		return err
	}
	f.set(c, p.Value)
	byKey[p.Key] = p
	c.origins = &origins{byKey}
	return nil
}

func (f field) checkOrigin(p Parameter) error {
	known := []string{string(Measured), string(Derived), string(Assumed), string(Given)}
	low, high := p.Range.Low, p.Range.High
	var problem string
	switch {
	case !slices.Contains(known, string(p.Confidence)):
		problem = fmt.Sprintf("has the unknown confidence %q%s", p.Confidence, spell.Hint(string(p.Confidence), known))
	case p.Range == Range{} && p.Confidence == Assumed:
		problem = "is assumed, so it needs a range = [LOW, HIGH]"
	case p.Range == Range{}:
		return nil
	case f.check(low) != nil || f.check(high) != nil:
		problem = fmt.Sprintf("cannot range from %s to %s: those are not both possible values",
			number(low), number(high))
	case p.Value < low || p.Value > high:
		problem = fmt.Sprintf("is %s, outside its range of %s to %s", number(p.Value), number(low), number(high))
	default:
		return nil
	}
	return refuse(p.Key+" "+problem, p.Key)
}

// Differences returns the values that are not those of the built-in chip c.Name, or nil.
func (c *Chip) Differences() map[string]float64 {
	base, _ := builtIn(c.Name) // with no such chip, every value differs from zero
	var changed map[string]float64
	for _, f := range fields() {
		if value := f.get(c); value != f.get(&base) {
			if changed == nil {
				changed = map[string]float64{}
			}
			changed[f.key] = value
		}
	}
	return changed
}
