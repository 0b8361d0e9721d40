package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// scripted is a front end whose programs end as it is told.
type scripted struct {
	status   int
	findings []finding.Finding
	job      Job
}

func (*scripted) AddFlags(cmd *cobra.Command) { cmd.Flags().String("slave", "", "") }
func (*scripted) Chip(string) string          { return "" }
func (*scripted) Claims(path string) bool     { return filepath.Ext(path) == ".c" }

func (s *scripted) Simulate(_ context.Context, job Job) (*record.Record, int, error) {
	s.job = job
	return &record.Record{Seconds: 1, Findings: s.findings}, s.status, nil
}

func TestAProgramKeepsItsOutputAndItsStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.c", []byte("int main;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	frontEnd, app := &scripted{}, several()
	app.FrontEnds = []FrontEnd{frontEnd}
	invoke(t, app, "run a.c").expect(0, "", "Simulated time")

	frontEnd.status = 7
	invoke(t, app, "amdahl a.c --cpes 4 b.c --slave s.c -- --cpes 9").expect(7, "", "Simulated time")
	if j := frontEnd.job; !j.Amdahl || j.Config.CPEs != 4 || !slices.Equal(j.Operands, []string{"a.c", "b.c"}) || !slices.Equal(j.Args, []string{"--cpes", "9"}) {
		t.Errorf("%+v", j)
	}

	frontEnd.findings = []finding.Finding{{Severity: finding.Error, Position: finding.Position{File: "a.c", Line: 1}}}
	invoke(t, app, "run a.c").expect(3, "", "1 | int main;")

	invoke(t, app, "run a.c --json a.c").expect(2, "", "would overwrite the program")
	invoke(t, app, "run a.c --size large").expect(2, "", "--size does not apply")
	invoke(t, app, "run ramp --slave s.c").expect(2, "", "--slave does not apply")
}
