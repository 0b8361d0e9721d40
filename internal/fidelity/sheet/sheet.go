// Package sheet reads a table of numbers from a CSV file as a spreadsheet saves
// it: in any of the usual encodings and separators, with titles above the header.
package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/width"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 4 << 20

// Sheet is the rows below a header.
type Sheet struct {
	// Layout is the index of the header that the file has.
	Layout int
	Rows   []Row

	name    string
	columns []string
	decimal rune // 0 if no cell tells
}

// Row is one line of a sheet.
type Row struct {
	Line  int
	cells []string
	sheet *Sheet
}

// Read finds the first line that has all the columns of one of the layouts, in
// any order and case. The name is for messages.
func Read(name string, in io.Reader, layouts [][]string) (*Sheet, error) {
	decoded := transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: a table holds at most %d MB", name, MaxBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(string(data))
	for _, separator := range ",;\t|" {
		s := &Sheet{name: name}
		if err := s.parse(text, separator, layouts); err != nil {
			return nil, err
		}
		if s.columns != nil {
			return s, s.findDecimalMark(layouts[s.Layout], separator)
		}
	}
	var headers []string
	for _, layout := range layouts {
		headers = append(headers, strings.Join(layout, ","))
	}
	return nil, fmt.Errorf("%s: no line is a header that swrun knows; it takes a CSV file with one of these:\n  %s",
		name, strings.Join(headers, "\n  "))
}

func (s *Sheet) parse(text string, separator rune, layouts [][]string) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.Comment, reader.FieldsPerRecord = separator, '#', -1
	reader.LazyQuotes, reader.TrimLeadingSpace = true, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		line, _ := reader.FieldPos(0)
		for i, cell := range cells {
			cells[i] = strings.ToLower(strings.TrimSpace(width.Fold.String(cell)))
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		row := Row{line, cells, s}
		switch {
		case s.columns == nil:
			if err := s.tryHeader(row, layouts); err != nil {
				return err
			}
		case len(cells) > len(s.columns):
			return row.Errorf("this line has %d cells, but the header has %d; is a decimal comma unquoted?",
				len(cells), len(s.columns))
		case len(cells) > 0 && !slices.Equal(names(cells), s.columns):
			s.Rows = append(s.Rows, row)
		}
	}
}

func names(cells []string) []string {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = strings.Join(strings.Fields(cell), "_")
	}
	return out
}

func (s *Sheet) tryHeader(row Row, layouts [][]string) error {
	columns := names(row.cells)
	s.Layout = slices.IndexFunc(layouts, func(layout []string) bool {
		return !slices.ContainsFunc(layout, func(column string) bool { return !slices.Contains(columns, column) })
	})
	if s.Layout < 0 {
		return nil
	}
	for _, column := range layouts[s.Layout] {
		if slices.Contains(columns[slices.Index(columns, column)+1:], column) {
			return row.Errorf("two columns are called %s", column)
		}
	}
	s.columns = columns
	return nil
}

// Text is a cell in lower case, or "" if the sheet has no such column.
func (r Row) Text(column string) string {
	if i := slices.Index(r.sheet.columns, column); i >= 0 && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// Errorf is an error that names the row's file and line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.sheet.name, r.Line, fmt.Sprintf(format, args...))
}
