package records

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

func TestAFileThatDoesNotFitKeepsTheLinesThatAreNamed(t *testing.T) {
	files := fstest.MapFS{
		"small.c": {Data: []byte("whole\n")},
		"huge.c":  {Data: []byte("one\ntwo\nthree\nfour\n" + strings.Repeat("x", sourceBytes))},
	}
	r := record.Record{
		Findings: []finding.Finding{{Position: finding.Position{File: "huge.c", Line: 4}}},
		Profile: &record.Profile{Frames: []record.Frame{
			{File: "huge.c", Line: 2}, {File: "small.c", Line: 1}, {File: "gone.c", Line: 1},
		}},
	}
	AddSources(&r, files.ReadFile)
	if len(r.Sources) != 2 || r.Sources["small.c"] != "whole\n" || r.Sources["huge.c"] != "\ntwo\n\nfour" {
		t.Errorf("%.100q", r.Sources)
	}
}

func TestCommentsInGBKSurviveBesideThoseInUTF8(t *testing.T) {
	files := fstest.MapFS{"slave.c": {Data: []byte("int a; // \xb4\xd3\xba\xcb\r\nint b; // 主核\n")}}
	r := record.Record{Findings: []finding.Finding{{Position: finding.Position{File: "slave.c", Line: 1}}}}
	AddSources(&r, files.ReadFile)
	if got := r.Sources["slave.c"]; got != "int a; // 从核\r\nint b; // 主核\n" {
		t.Errorf("%q", got)
	}
}
