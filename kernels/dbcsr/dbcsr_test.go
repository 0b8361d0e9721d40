package dbcsr

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/workload"
)

func multiplied(t *testing.T, config workload.Config) map[string]float64 {
	t.Helper()
	r, err := workload.Run(t.Context(), Workload(), config)
	if err != nil || r.Failed() || r.Verified == nil {
		t.Fatalf("%+v: %v, %+v", config, err, r)
	}
	return r.Metrics
}

func TestStealingEvensOutWhatRowsCannot(t *testing.T) {
	rows := multiplied(t, workload.Config{Options: map[string]string{"balance": byRows}})
	steals := multiplied(t, workload.Config{Options: map[string]string{"balance": bySteals}})
	if rows["imbalance"] <= 1.5 || steals["imbalance"] > 1.10 || rows["block_products"] != steals["block_products"] {
		t.Errorf("by rows %v, by stealing %v", rows, steals)
	}
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "m.mtx")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryBalanceOnEveryGridGivesGonumsProduct(t *testing.T) {
	path := save(t, "%%MatrixMarket matrix array real general\n23 17\n"+
		strings.Repeat("1.5\n0\n-2\n0\n0\n7\n3\n0\n0\n0\n0\n1\n0\n0\n4\n0\n0\n", 23))
	for _, balance := range []string{byRows, byBlocks, byTasks, bySteals} {
		for _, groups := range []int{1, 4, 6} {
			config := workload.Config{
				Groups: groups, CPEs: 3, Options: map[string]string{"balance": balance, "matrix": path, "block": "2"},
			}
			multiplied(t, config)
			if balance == bySteals {
				config.Protect = workload.Replicate
				multiplied(t, config)
			}
		}
	}
}

func TestAGridAgreesWithTheMPE(t *testing.T) {
	path := save(t, "%%MatrixMarket matrix array integer general\n3 2\n1\n2\n3\n4\n5\n6\n")
	r, err := workload.Amdahl(t.Context(), Workload(), workload.Config{
		Groups: 4, CPEs: 2, Options: map[string]string{"matrix": path, "block": "1"},
	})
	if err != nil || r.Failed() || len(r.Checks) != 2 {
		t.Errorf("%v, %+v", err, r)
	}
}

const order = 2

func dense(m *sparse) *mat.Dense {
	size := func(cuts []int) int { return (len(cuts)-1)*order + cuts[len(cuts)-1] }
	d := mat.NewDense(size(m.heights), size(m.widths), nil)
	for i, row := range m.rows {
		for _, b := range row {
			for v, value := range b.values {
				d.Set(i*order+v/m.widths[b.column], b.column*order+v%m.widths[b.column], value)
			}
		}
	}
	return d
}

func TestMatrixMarketForms(t *testing.T) {
	const banner = "%%MatrixMarket matrix "
	symmetric, skew := []float64{1, 2, 0, 2, 0, 3, 0, 3, 4}, []float64{0, -2, 0, 2, 0, -3, 0, 3, 0}
	const (
		commented   = "coordinate real symmetric\n% a comment\n3 3 4\n1 1 1\n2 1 2\n3 2 3\n3 3 4\n"
		fromWindows = "Coordinate Real Symmetric\r\n\r\n3\t3\t4\r\n 1 1 1.0D0\r\n2 1 2e0\r\n3 2 +3\r\n3 3 4"
	)
	for text, want := range map[string][]float64{
		banner + commented:                                                      symmetric,
		"\ufeff" + banner + fromWindows:                                         symmetric,
		banner + "array integer symmetric\n3 3\n1\n2\n0\n0\n3\n4\n":             symmetric,
		banner + "array integer symmetric\r% old Macs\r3 3\r1\r2\r0\r0\r3\r4\r": symmetric,
		banner + "array real skew-symmetric\n3 3\n2\n0\n3\n":                    skew,
		banner + "coordinate pattern general\n3 3 2\n1 3\n2 1\n":                {0, 0, 1, 1, 0, 0, 0, 0, 0},
	} {
		m, err := readMatrixMarket(save(t, text), order)
		if err != nil {
			t.Fatal(err)
		}
		if !mat.Equal(dense(m), mat.NewDense(3, 3, want)) || !mat.Equal(dense(m.transposed()), dense(m).T()) {
			t.Errorf("%q: %v", text, dense(m))
		}
	}
	const general = banner + "coordinate real general\n"
	for text, want := range map[string]string{
		"1,2,3\n":                               "m.mtx:1: a Matrix Market file begins",
		"":                                      "m.mtx:1: a Matrix Market file begins",
		banner + "coordinate complex general\n": `m.mtx:1: the matrix is "complex"`,
		banner + "array real symmetric\n2 3\n":  "m.mtx:2: a symmetric matrix must be square",
		banner + "coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n": "m.mtx:4: there are entries on both sides",
		banner + "coordinate real skew-symmetric\n2 2 1\n1 1 5\n":   "m.mtx:3: a skew-symmetric matrix has only zeros",
		general + "99999999999 2 1\n":                               "m.mtx:2: the number of rows",
		general + "2 2 2\n1 1 1\n":                                  "ends after 1 of its 2 entries",
		general + "2 2 1\n1 1 1\n2 2 1\n":                           "m.mtx:4: there are more entries",
		general + "2 2 1\n0 1 1\n":                                  `m.mtx:3: the row is "0"`,
		general + "2 2 1\n1 1 1,5\n":                                `m.mtx:3: the value is "1,5"`,
		general + "2 2 1\n1 1 nan\n":                                `m.mtx:3: the value is "nan"`,
		general + "2 2 1\n1 1\n":                                    "m.mtx:3: this entry has 2 numbers",
		general + strings.Repeat("1", 100_000):                      "m.mtx:2: this line is longer",
	} {
		if _, err := readMatrixMarket(save(t, text), order); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: want %q, got %v", text, want, err)
		}
	}
}
