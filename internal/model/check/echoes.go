package check

import (
	"slices"

	"github.com/swrun/swrun/sim/finding"
)

// withoutEchoes drops an unset value that another finding on its line explains:
// the data had not arrived, or lay past the end of the array.
func withoutEchoes(findings []finding.Finding) []finding.Finding {
	explained := map[finding.Position]bool{}
	for _, f := range findings {
		if f.Kind != finding.TransferRace && f.Kind != finding.OutOfBounds {
			continue
		}
		explained[f.Position] = true
		for _, note := range f.Notes {
			explained[note.Position] = explained[note.Position] || f.Kind == finding.TransferRace
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Kind == finding.UnsetRead && explained[f.Position]
	})
}
