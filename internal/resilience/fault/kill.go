package fault

import (
	"fmt"
	"strconv"
	"strings"
)

// latestKill is well within the longest run that the model can time.
const latestKill = 10_000

// Kill stops a rank of an MPI job at a simulated time.
type Kill struct {
	Rank    int
	Seconds float64
}

// ParseKills reads the values of --kill.
func ParseKills(words []string) (kills []Kill, err error) {
	named := map[int]bool{}
	for _, word := range words {
		rankWord, secondsWord, _ := strings.Cut(strings.TrimSpace(word), "@")
		rank, rankErr := strconv.Atoi(rankWord)
		seconds, secondsErr := strconv.ParseFloat(secondsWord, 64)
		inRange := seconds >= 0 && seconds <= latestKill
		switch {
		case rankErr != nil || secondsErr != nil || rank < 0 || !inRange:
			return nil, fmt.Errorf("--kill takes RANK@SECONDS, such as 2@0.001, with 0 to %d seconds, not %q",
				latestKill, word)
		case named[rank]:
			return nil, fmt.Errorf("--kill names rank %d twice", rank)
		}
		kills, named[rank] = append(kills, Kill{rank, seconds}), true
	}
	return kills, nil
}
