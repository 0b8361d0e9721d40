package command

import (
	"fmt"
	"strconv"
	"strings"
)

// parseGoal reads a share as 0.9 or 90%. A bare number above 1 is a percentage too.
func parseGoal(text string) (float64, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent || share > 1 {
		share /= 100
	}
	if err != nil || !(share > 0 && share <= 1) {
		return 0, fmt.Errorf("--goal takes a share above 0 and up to 100%%, as 90%% or 0.9, not %q", text)
	}
	return share, nil
}
