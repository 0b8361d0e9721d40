package dbcsr

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a Matrix Market file.
const (
	largestOrder = 10_000_000
	mostValues   = 100_000_000 // in its blocks, zeros included
)

// market is a Matrix Market file that is being read.
type market struct {
	path  string
	lines *bufio.Scanner
	line  int

	dense, pattern bool
	mirror         float64 // what an entry is multiplied by across the diagonal, or 0
	rows, columns  int
	side           int // of the diagonal, on which a mirrored file's entries have been so far
}

func (m *market) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", m.path, max(m.line, 1), fmt.Sprintf(format, args...))
}

// next returns the words of the next line that has any, or nil at the end.
func (m *market) next(skipComments bool) ([]string, error) {
	for m.lines.Scan() {
		m.line++
		if words := strings.Fields(m.lines.Text()); len(words) > 0 && (!skipComments || words[0][0] != '%') {
			return words, nil
		}
	}
	if err := m.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s:%d: this line is longer than 64 KB", m.path, m.line+1)
	}
	return nil, m.lines.Err()
}

// scanAnyLines is bufio.ScanLines, but a carriage return alone ends a line too.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// readMatrixMarket reads a real matrix, and cuts it into square blocks of the given order.
func readMatrixMarket(path string, order int) (*sparse, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m := &market{
		path: path, lines: bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))),
	}
	m.lines.Split(scanAnyLines)
	entries, err := m.header()
	if err != nil {
		return nil, err
	}
	blocks := newBlocker(m.rows, m.columns, order)
	row, column := m.firstRow(0), 0 // the next of a dense file, which goes down the columns
	for read := range entries {
		words, err := m.next(true)
		if words == nil {
			return nil, cmp.Or(err, m.errorf("the file ends after %d of its %d entries", read, entries))
		}
		i, j, value, err := m.entry(words)
		if err != nil {
			return nil, err
		}
		if m.dense {
			i, j, row = row, column, row+1
			if row == m.rows {
				column++
				row = m.firstRow(column)
			}
		}
		blocks.add(i, j, value)
		if i != j {
			blocks.add(j, i, m.mirror*value)
		}
		if blocks.values > mostValues {
			return nil, m.errorf("the blocks hold more than %d values by now; try a smaller --opt block", mostValues)
		}
	}
	if words, err := m.next(true); words != nil || err != nil {
		return nil, cmp.Or(err, m.errorf("there are more entries than the %d announced", entries))
	}
	return blocks.matrix(), nil
}

// firstRow is the first that a dense file gives of a column.
func (m *market) firstRow(column int) int {
	switch m.mirror {
	case 0:
		return 0
	case 1:
		return column
	}
	return column + 1
}

// header reads up to the first entry, and returns how many there are.
func (m *market) header() (entries int, err error) {
	words, err := m.next(false)
	banner := strings.Fields(strings.ToLower(strings.Join(words, " ")))
	if len(banner) != 5 || banner[0] != "%%matrixmarket" || banner[1] != "matrix" {
		return 0, cmp.Or(err,
			m.errorf("a Matrix Market file begins with a line such as %%%%MatrixMarket matrix coordinate real general"))
	}
	for i, known := range [][]string{
		{"coordinate", "array"}, {"real", "double", "integer", "pattern"}, {"general", "symmetric", "skew-symmetric"},
	} {
		if !slices.Contains(known, banner[2+i]) {
			return 0, m.errorf("the matrix is %q, but must be %s", banner[2+i], strings.Join(known, " or "))
		}
	}
	m.dense, m.pattern = banner[2] == "array", banner[3] == "pattern"
	m.mirror = map[string]float64{"symmetric": 1, "skew-symmetric": -1}[banner[4]]

	words, err = m.next(true)
	if err != nil {
		return 0, err
	}
	if m.dense && (len(words) != 2 || m.pattern) || !m.dense && len(words) != 3 {
		return 0, m.errorf("expected the numbers of rows and columns and, for coordinates, of entries")
	}
	var rowsErr, columnsErr error
	m.rows, rowsErr = m.whole("the number of rows", words[0], 1, largestOrder)
	m.columns, columnsErr = m.whole("the number of columns", words[1], 1, largestOrder)
	switch err := cmp.Or(rowsErr, columnsErr); {
	case err != nil:
		return 0, err
	case m.mirror != 0 && m.rows != m.columns:
		return 0, m.errorf("a %s matrix must be square", banner[4])
	case !m.dense:
		return m.whole("the number of entries", words[2], 0, mostValues)
	case m.mirror == 0:
		return m.rows * m.columns, nil
	}
	return m.rows * (m.rows + int(m.mirror)) / 2, nil
}

func (m *market) whole(what, word string, least, most int) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < least || n > most {
		return 0, m.errorf("%s is %q, but must be a whole number from %d to %d", what, word, least, most)
	}
	return n, nil
}

func (m *market) entry(words []string) (i, j int, value float64, err error) {
	want := map[[2]bool]int{{false, false}: 3, {false, true}: 2, {true, false}: 1}[[2]bool{m.dense, m.pattern}]
	if len(words) != want {
		return 0, 0, 0, m.errorf("this entry has %d numbers, but needs %d", len(words), want)
	}
	value = 1
	if !m.pattern {
		// Fortran writes exponents with a D.
		value, err = strconv.ParseFloat(strings.NewReplacer("D", "e", "d", "e").Replace(words[want-1]), 64)
		if err != nil || !(math.Abs(value) <= 1e100) {
			return 0, 0, 0, m.errorf("the value is %q, but must be a number of at most 1e100, "+
				"with a decimal point if any", words[want-1])
		}
	}
	if m.dense {
		return 0, 0, value, nil
	}
	i, rowErr := m.whole("the row", words[0], 1, m.rows)
	j, columnErr := m.whole("the column", words[1], 1, m.columns)
	return i - 1, j - 1, value, cmp.Or(rowErr, columnErr, m.checkMirror(i, j, value))
}

// checkMirror refuses an entry that the mirror could count twice, or that contradicts it.
func (m *market) checkMirror(i, j int, value float64) error {
	switch side := cmp.Compare(i, j); {
	case m.mirror == 0 || value == 0:
	case side == 0 && m.mirror < 0:
		return m.errorf("a skew-symmetric matrix has only zeros on its diagonal")
	case side*m.side < 0:
		return m.errorf("there are entries on both sides of the diagonal, but a symmetric file lists one side only; " +
			"if it lists the whole matrix, call it general")
	case side != 0:
		m.side = side
	}
	return nil
}
