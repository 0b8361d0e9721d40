package meter

import (
	"os"

	"github.com/swrun/swrun/record"
)

// leastSeedFromDate tells a seed that may come from the date from the small constants that people choose.
const leastSeedFromDate = 1 << 24

// dateUse is what the program has done with the date, which differs from one command to the next.
type dateUse struct{ read, seeds bool }

// NoteDate says that the program has read the date.
func (p *Program) NoteDate() { p.date.read = true }

// seeds charges for seeding a generator.
func (c call) seeds(perhapsByDate bool) {
	date := &c.program.date
	date.seeds = date.seeds || date.read && perhapsByDate
	c.spend(c.costs().CallCycles)
}

func (p *Program) describeDate(r *record.Record) {
	if p.date.seeds && os.Getenv("SOURCE_DATE_EPOCH") == "" {
		r.Unrepeatable = append(r.Unrepeatable,
			"the program seeds its random numbers after it reads the date; to fix the date, set SOURCE_DATE_EPOCH")
	}
}
