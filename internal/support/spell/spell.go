// Package spell helps with a name that was mistyped.
package spell

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	longestName = 200
	shortList   = 12
)

// Hint ends a message about an unknown name: with the nearest of the known
// names, or else with all of them if they are few, or else with nothing.
func Hint(name string, known []string) string {
	if near := nearest(name, known); near != "" {
		return "; did you mean " + near + "?"
	}
	if len(known) == 0 || len(known) > shortList {
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}

func nearest(name string, known []string) string {
	if name == "" || len(name) > longestName {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", max(1, len(name)/3)+1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		if len(name) > 2 && strings.Contains(lower, name) {
			distance = min(distance, 1) // a part left out, such as a section or a unit
		}
		if distance < least && distance < len(lower) {
			best, least = candidate, distance
		}
	}
	return best
}
