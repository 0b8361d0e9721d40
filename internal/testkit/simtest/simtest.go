// Package simtest runs small programs on a simulated machine, for tests.
package simtest

import (
	"io/fs"
	"math"
	"path"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Try runs main on the MPE, and returns the findings.
func Try(tb testing.TB, config cg.Config, source fs.FS, main func(*athread.MPE)) []finding.Finding {
	tb.Helper()
	process, err := gofront.NewProcess(config, source)
	if err == nil {
		err = athread.Run(tb.Context(), process, main)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return process.Machine.Findings()
}

// Run is Try for a program that must have no finding.
func Run(tb testing.TB, config cg.Config, source fs.FS, main func(*athread.MPE)) {
	tb.Helper()
	if findings := Try(tb, config, source, main); len(findings) > 0 {
		tb.Fatalf("findings: %+v", findings)
	}
}

// Launch spawns a kernel on every group, and joins it.
func Launch(m *athread.MPE, kernel func(*athread.CPE)) {
	m.Spawn(m.Groups(), kernel)
	m.Join()
}

// Near requires got to be within a share of want.
func Near(tb testing.TB, what string, got, want, share float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		tb.Errorf("%s: %.6g, want %.6g within %g%%", what, got, want, 100*share)
	}
}

// Line is the source line at a position, so that a test can mark where a finding belongs.
func Line(source fs.FS, at finding.Position) string {
	text, _ := fs.ReadFile(source, path.Base(at.File))
	if lines := strings.Split(string(text), "\n"); at.Line >= 1 && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}
