package port

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/native/build/overlay"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

var (
	diagnosedPlace = regexp.MustCompile(`^([^\s:][^:]*):(\d+):`)
	diagnosedError = regexp.MustCompile(`\b[Ee]rror: (.*)`)
	// undeclared matches the note of a host-only-call, which stands at the routine that was called.
	undeclared = regexp.MustCompile(`: note: .* without declare target`)
)

// blameBuild reads the errors of a build. gfortran gives the place some lines before the message.
func (p *porter) blameBuild(t *trial, failed *overlay.BuildError) {
	var at, errorAt finding.Position
	for line := range strings.Lines(failed.Log + failed.Cause) {
		if m := diagnosedPlace.FindStringSubmatch(line); m != nil {
			at.File = m[1]
			at.Line, _ = strconv.Atoi(m[2]) // one too large is in no loop
		}
		if m := diagnosedError.FindStringSubmatch(line); m != nil {
			errorAt = at
			for _, r := range t.plan { // the compiler may have been given the whole path
				if file := r[0].verdict.File; filepath.Base(file) == filepath.Base(at.File) {
					errorAt.File = file
				}
			}
			p.suspect(t, rejection{failure: "it does not build: " + m[1]}, errorAt)
		}
		if undeclared.MatchString(line) {
			p.declare(t, errorAt, at)
		}
	}
	t.failure = cmp.Or(t.failure, "it does not build: "+failed.Cause)
}

// declare adds a routine that no verdict lists, since the run never called it from the loop.
func (p *porter) declare(t *trial, call, routine finding.Position) {
	at, err := p.project.routine(record.Place{File: routine.File, Line: p.lineBefore(t, routine.File, routine.Line)})
	if err != nil {
		return
	}
	_, holder := p.find(t, call.File, call.Line)
	caller, _, _ := p.project.place(record.Place{File: call.File, Line: p.lineBefore(t, call.File, call.Line)})
	isBeside := func(r record.Place) bool { return r.File == caller }
	for _, c := range slices.Concat(t.plan...) {
		reaches := c.path == caller || slices.ContainsFunc(c.callees, isBeside)
		if (c.nest == holder.nest || holder.nest == nil && reaches) && !slices.Contains(c.callees, at) {
			c.callees, t.mended = append(c.callees, at), true
		}
	}
}
