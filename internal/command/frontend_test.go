package command

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// scripted is a front end whose programs end as it is told.
type scripted struct {
	status         int
	findings       []finding.Finding
	operands, args []string
	options        run.Options
	roles          []run.Role
}

func (*scripted) Chip(string) string      { return "" }
func (*scripted) Claims(path string) bool { return filepath.Ext(path) == ".c" }

func (s *scripted) Open(operands, args []string, _ io.Reader, _, _ io.Writer) (run.Program, io.Closer, error) {
	s.operands, s.args, s.roles = operands, args, nil
	return s, io.NopCloser(nil), nil
}

func (s *scripted) Execute(_ context.Context, o run.Options, role run.Role) (run.Result, error) {
	s.options, s.roles = o, append(s.roles, role)
	r := &record.Record{Seconds: 1, Findings: s.findings}
	return run.Result{Record: r, Outcome: run.Outcome{Status: s.status, Exited: true}}, nil
}

func TestAProgramKeepsItsOutputAndItsStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.c", []byte("int main;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	frontEnd, app := &scripted{}, several()
	app.Compiled = frontEnd
	invoke(t, app, "run a.c").expect(0, "", "Simulated time")

	frontEnd.status = 7
	invoke(t, app, "amdahl a.c --cpes 4 b.c --slave s.c -- --cpes 9").expect(7, "", "speedup")
	if s := frontEnd; len(s.roles) != 2 || s.options.CPEs != 4 || !slices.Equal(s.options.Slave, []string{"s.c"}) ||
		!slices.Equal(s.operands, []string{"a.c", "b.c"}) || !slices.Equal(s.args, []string{"--cpes", "9"}) {
		t.Errorf("%+v", s)
	}

	frontEnd.findings = []finding.Finding{{Severity: finding.Error, Position: finding.Position{File: "a.c", Line: 1}}}
	invoke(t, app, "run a.c").expect(3, "", "1 | int main;")

	invoke(t, app, "run a.c --json a.c").expect(2, "", "would overwrite the program")
	invoke(t, app, "run a.c --size large").expect(2, "", "--size does not apply")
	invoke(t, app, "run a.c --baseline a.c").expect(2, "", "only to amdahl")
	invoke(t, app, "run ramp --slave s.c").expect(2, "", "--slave does not apply")
}
