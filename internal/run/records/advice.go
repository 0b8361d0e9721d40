package records

import "github.com/swrun/swrun/record"

// Saving is the time that porting a nest would save.
func Saving(n record.Nest) float64 {
	if n.Obstacle != "" {
		return 0
	}
	return n.Seconds - n.PredictedSeconds
}
