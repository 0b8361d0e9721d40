package chip

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/swrun/swrun/internal/support/spell"
)

// field is a parameter's place in a Chip, and the values that it can hold.
type field struct {
	key      string
	index    []int
	kind     reflect.Kind
	min, max float64
}

// fields lists every parameter, in the order of Chip's declaration.
var fields = sync.OnceValue(func() []field {
	var all []field
	for section := range reflect.TypeFor[Chip]().Fields() {
		if section.Type.Kind() != reflect.Struct {
			continue
		}
		for member := range section.Type.Fields() {
			all = append(all, newField(section, member))
		}
	}
	return all
})

func newField(section, member reflect.StructField) field {
	f := field{
		key:   section.Tag.Get("toml") + "." + member.Tag.Get("toml"),
		index: slices.Concat(section.Index, member.Index),
		kind:  member.Type.Kind(),
		max:   1,
	}
	if f.kind == reflect.Bool {
		return f
	}
	limit := strings.Replace(member.Tag.Get("limit"), "..", " ", 1)
	if _, err := fmt.Sscan(limit, &f.min, &f.max); err != nil {
		panic("chip: " + f.key + ` needs a tag such as limit:"1..100"`)
	}
	return f
}

// Keys lists the key of every parameter.
func Keys() []string {
	var keys []string
	for _, f := range fields() {
		keys = append(keys, f.key)
	}
	return keys
}

func sections() []string {
	var names []string
	for _, key := range Keys() {
		name, _, _ := strings.Cut(key, ".")
		names = append(names, name)
	}
	return slices.Compact(names)
}

func fieldOf(key string) (field, error) {
	for _, f := range fields() {
		if f.key == key {
			return f, nil
		}
	}
	return field{}, refuse("unknown chip parameter "+strconv.Quote(key)+spell.Hint(key, Keys()), key)
}

func (f field) get(c *Chip) float64 {
	switch v := reflect.ValueOf(c).Elem().FieldByIndex(f.index); f.kind {
	case reflect.Bool:
		return truth(v.Bool())
	case reflect.Int:
		return float64(v.Int())
	default:
		return v.Float()
	}
}

func (f field) set(c *Chip, value float64) {
	switch v := reflect.ValueOf(c).Elem().FieldByIndex(f.index); f.kind {
	case reflect.Bool:
		v.SetBool(value != 0)
	case reflect.Int:
		v.SetInt(int64(value))
	default:
		v.SetFloat(value)
	}
}

// check refuses a value that is impossible whatever the other parameters are.
func (f field) check(value float64) error {
	inside := value >= f.min && value <= f.max
	if !inside || f.kind != reflect.Float64 && value != math.Trunc(value) {
		return f.refuse(number(value))
	}
	return nil
}

func (f field) refuse(got string) error {
	want := fmt.Sprintf("a number from %s to %s", number(f.min), number(f.max))
	switch f.kind {
	case reflect.Bool:
		want = "true or false"
	case reflect.Int:
		want = strings.Replace(want, "a number", "a whole number", 1)
	}
	return refuse(fmt.Sprintf("%s must be %s, not %s", f.key, want, got), f.key)
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// number spells a value exactly, with an exponent only where it is extreme.
func number(value float64) string {
	if size := math.Abs(value); size >= 1e-6 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
