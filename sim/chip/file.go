package chip

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/support/spell"
)

// Format is the version of chip file that this release writes, and the newest that it reads.
const Format = 1

// base checks the file's format, and returns the chip that it starts from.
func (f *file) base() (Chip, error) {
	if format, ok := f.tree["format"]; ok && format != int64(Format) {
		problem := fmt.Sprintf("format is %s, and this swrun reads format %d", describe(format), Format)
		return Chip{}, refuse(problem, "format")
	}
	base, ok := f.tree["base"]
	if !ok {
		base = DefaultName
	}
	name, ok := base.(string)
	if !ok {
		return Chip{}, refuse("base must be a chip's name in quotes, not "+describe(base), "base")
	}
	c, err := builtIn(strings.ToLower(name))
	if err != nil {
		return Chip{}, refuse(err.Error(), "base")
	}
	return c, nil
}

// over returns c with the file's values on top.
func (f *file) over(c Chip) (Chip, error) {
	values := flatten(f.tree)
	delete(values, "format")
	delete(values, "base")
	byLine := func(a, b string) int { return cmp.Or(f.lines[a]-f.lines[b], strings.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(values), byLine) {
		p, err := f.parameter(key, values[key])
		if err == nil {
			err = c.SetParameter(p)
		}
		if err != nil {
			return Chip{}, f.locate(err)
		}
	}
	if err := cmp.Or(c.withVectorTwins(values), c.withWholeGet(values), c.Validate()); err != nil {
		return Chip{}, f.locate(err)
	}
	return c, nil
}

// flatten joins each section's name to its keys.
func flatten(tree map[string]any) map[string]any {
	values := map[string]any{}
	for name, value := range tree {
		section, ok := value.(map[string]any)
		if !ok || len(section) == 0 && !slices.Contains(sections(), name) {
			values[keyPart(name)] = value
		}
		for key, value := range section {
			values[keyPart(name)+"."+keyPart(key)] = value
		}
	}
	return values
}

// parameter reads a plain value, or a table that also says where the value came from.
func (f *file) parameter(key string, entry any) (Parameter, error) {
	if _, name, _ := strings.Cut(key, "."); name == "base" || name == "format" {
		return Parameter{}, refuse(name+" must stand at the top, before the first [section]", key)
	}
	table, isTable := entry.(map[string]any)
	if isTable && !strings.Contains(key, ".") {
		return Parameter{}, refuse("unknown section "+strconv.Quote(key)+spell.Hint(key, sections()), key)
	}
	place, err := fieldOf(key)
	if err != nil {
		return Parameter{}, err
	}
	if !isTable {
		table = map[string]any{"value": entry}
	}
	p := Parameter{Key: key, Confidence: Given, Source: filepath.Base(f.path)}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if err := place.fill(&p, name, table[name]); err != nil {
			return Parameter{}, refuse(err.Error(), key, key+"."+keyPart(name))
		}
	}
	if _, ok := table["value"]; !ok {
		return Parameter{}, refuse(key+" has no value", key)
	}
	return p, nil
}

// fill sets the part of p that one entry of its table gives.
func (f field) fill(p *Parameter, name string, entry any) error {
	texts := map[string]*string{"unit": &p.Unit, "source": &p.Source, "confidence": (*string)(&p.Confidence)}
	var ok bool
	switch {
	case name == "value":
		p.Value, ok = f.decode(entry)
		if !ok {
			return f.refuse(describe(entry))
		}
	case name == "range":
		p.Range, ok = f.decodeRange(entry)
		if !ok {
			return errors.New("the range of " + f.key + " must be two values, as in [1, 4]")
		}
	case texts[name] != nil:
		*texts[name], ok = entry.(string)
		if !ok {
			return fmt.Errorf("the %s of %s must be text in quotes, not %s", name, f.key, describe(entry))
		}
	default:
		return fmt.Errorf("%s has the unknown entry %q%s", f.key, name,
			spell.Hint(name, []string{"value", "unit", "confidence", "range", "source"}))
	}
	return nil
}

func (f field) decode(entry any) (value float64, ok bool) {
	switch v := entry.(type) {
	case bool:
		return truth(v), f.kind == reflect.Bool
	case int64:
		return float64(v), f.kind != reflect.Bool
	case float64:
		return v, f.kind != reflect.Bool
	}
	return 0, false
}

func (f field) decodeRange(entry any) (Range, bool) {
	ends, _ := entry.([]any)
	if len(ends) != 2 {
		return Range{}, false
	}
	low, lowOK := f.decode(ends[0])
	high, highOK := f.decode(ends[1])
	return Range{low, high}, lowOK && highOK
}

func describe(entry any) string {
	switch v := entry.(type) {
	case string:
		return "the text " + strconv.Quote(v)
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	}
	return fmt.Sprint(entry)
}
