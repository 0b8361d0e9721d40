// Package validate runs micro-benchmarks on the model, and compares them with
// measurements from real machines.
package validate

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/fidelity/sheet"
	"github.com/swrun/swrun/sim/chip"
)

// MaxPoints is the most measurements that one file may hold.
const MaxPoints = 5000

//go:embed measurements/*.csv
var published embed.FS

// credits names those who measured each chip.
var credits = map[string]string{
	"sw26010pro": "github.com/liuchang2289880191/sw_test",
	"sw26010":    "Xu, Lin and Matsuoka, github.com/jameslinsjtu/swCandle",
}

// Set is one file of measurements.
type Set struct {
	Format
	Name string // of the file
	// Chip is the one that the file's name begins with. If Named is false it
	// begins with none, and Chip is where such measurements were published.
	Chip   string
	Named  bool
	Credit string // of a published set
	Points []Point
}

// Point is one measurement.
type Point struct {
	// Case and Bytes, if it has a size, describe it in a table. Panel and Series place it in a plot.
	Case, Panel, Series string
	Bytes               int
	Measured            float64

	method method
	row    sheet.Row
}

// Published returns the measurements that ship with swrun.
func Published() ([]Set, error) {
	files, err := published.ReadDir("measurements")
	if err != nil {
		return nil, err
	}
	var sets []Set
	for _, file := range files {
		in, err := published.Open(path.Join("measurements", file.Name()))
		if err != nil {
			return nil, err
		}
		set, err := read(file.Name(), in)
		if err != nil {
			return nil, err
		}
		set.Credit = cmp.Or(set.credit, credits[set.Chip])
		sets = append(sets, set)
	}
	return sets, nil
}

// Open reads files of measurements. A copy of a published one keeps its credit.
func Open(paths []string) ([]Set, error) {
	originals, err := Published()
	if err != nil {
		return nil, err
	}
	var sets []Set
	for _, path := range paths {
		in, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		set, err := read(path, in)
		in.Close()
		if err != nil {
			return nil, err
		}
		same := func(a, b Point) bool { return a.method == b.method && a.Measured == b.Measured }
		for _, original := range originals {
			if slices.EqualFunc(set.Points, original.Points, same) {
				set.Credit = original.Credit
			}
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func read(path string, in io.Reader) (Set, error) {
	var layouts [][]string
	for _, f := range formats() {
		layouts = append(layouts, f.Columns)
	}
	table, err := sheet.Read(path, in, layouts)
	if err != nil {
		return Set{}, err
	}
	if len(table.Rows) == 0 || len(table.Rows) > MaxPoints {
		return Set{}, fmt.Errorf("%s has %d measurements, but needs 1 to %d", path, len(table.Rows), MaxPoints)
	}
	set := Set{Format: formats()[table.Layout], Name: filepath.Base(path)}
	set.Chip = set.chip
	for _, name := range chip.Names() {
		if strings.HasPrefix(strings.ToLower(set.Name), name+"-") {
			set.Chip, set.Named = name, true
		}
	}
	for _, row := range table.Rows {
		p, err := set.readPoint(row)
		if err != nil {
			return Set{}, err
		}
		set.Points = append(set.Points, p)
	}
	return set, nil
}

func (f Format) readPoint(row sheet.Row) (Point, error) {
	c, figure := &cells{row: row}, f.Columns[len(f.Columns)-1]
	p := f.point(c)
	measured, err := row.Number(figure)
	c.fail(err)
	if measured < 1e-9 || measured > 1e15 {
		c.fail(row.Errorf("%s is %s, which no machine can have measured", figure, row.Text(figure)))
	}
	p.Measured, p.row = measured, row
	return p, c.err
}
