package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// Spaces and apostrophes only ever group thousands.
	spacers = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "")

	withPoint = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[+-]?\d+)?$`)
	withComma = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[+-]?\d+)?$`)
)

// findDecimalMark lets the cells that can be read in only one way decide for
// those, such as 1,234, that could be read in two.
func (s *Sheet) findDecimalMark(columns []string, separator rune) error {
	for _, row := range s.Rows {
		for _, column := range columns {
			text := spacers.Replace(row.Text(column))
			point, comma := withPoint.MatchString(text), withComma.MatchString(text)
			mark := ','
			if point {
				mark = '.'
			}
			if point == comma {
				continue
			}
			if s.decimal != 0 && s.decimal != mark {
				return row.Errorf("%s is %q, but earlier numbers have %q as their decimal mark",
					column, row.Text(column), s.decimal)
			}
			s.decimal = mark
		}
	}
	if s.decimal == 0 && separator == ',' {
		s.decimal = '.'
	}
	return nil
}

// Number reads a cell as a finite number.
func (r Row) Number(column string) (float64, error) {
	text := spacers.Replace(r.Text(column))
	switch {
	case text == "":
		return 0, r.Errorf("%s is empty", column)
	case !withPoint.MatchString(text) && !withComma.MatchString(text):
		return 0, r.Errorf("%s is %q, which is not a number", column, r.Text(column))
	case r.sheet.decimal == 0 && strings.ContainsAny(text, ".,"):
		return 0, r.Errorf("%s is %q, whose mark could be a decimal one or group thousands; "+
			"save the numbers with no grouping and a decimal point, in a file separated by commas",
			column, r.Text(column))
	case r.sheet.decimal == ',':
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	default:
		text = strings.ReplaceAll(text, ",", "")
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, r.Errorf("%s is %q, which is not a number", column, r.Text(column))
	}
	return value, nil
}

// Whole reads a cell as a whole number from least to most.
func (r Row) Whole(column string, least, most int) (int, error) {
	value, err := r.Number(column)
	if err == nil && (value != math.Trunc(value) || value < float64(least) || value > float64(most)) {
		return 0, r.Errorf("%s is %s, but must be a whole number from %d to %d", column, r.Text(column), least, most)
	}
	return int(value), err
}
