package spin_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/spin"
)

func TestThePluginReportsRoundsOfTheSameLength(t *testing.T) {
	source, err := os.ReadFile("../../native/build/plugin/meter/spins.cc")
	if err != nil {
		t.Fatal(err)
	}
	if want := fmt.Sprintf("trips_per_round = %d;", spin.Round); !strings.Contains(string(source), want) {
		t.Errorf("spins.cc lacks %q", want)
	}
}

func TestOnlyTheFirstRoundPastTheLimitIsFirst(t *testing.T) {
	var firsts []bool
	for trips := spin.Trips(1); trips <= spin.Limit+2*spin.Round; trips++ {
		if trips.Waits() && trips.EndsRound() {
			firsts = append(firsts, trips.FirstRound())
		}
	}
	if len(firsts) != 2 || !firsts[0] || firsts[1] {
		t.Errorf("rounds reported as first: %v", firsts)
	}
}

func TestASpinIsEndlessOnlyIfNoOtherThreadActs(t *testing.T) {
	const never = 0
	for name, c := range map[string]struct {
		other func(s *spin.State, round int) spin.ThreadState
		want  int // the round after which it is endless
	}{
		"sleeps": {func(s *spin.State, _ int) spin.ThreadState { return s.AsleepSince(7) }, 3},
		"wakes once": {func(s *spin.State, round int) spin.ThreadState {
			return s.AsleepSince(engine.Time(min(round, 2)))
		}, 4},
		"works": {func(s *spin.State, _ int) spin.ThreadState { return s.Now(false) }, never},
		"spins": {func(s *spin.State, round int) spin.ThreadState {
			s.EndRound(round == 1)
			return s.Now(false)
		}, 3},
		"works between its spins": {func(s *spin.State, _ int) spin.ThreadState {
			s.EndRound(true)
			return s.Now(false)
		}, never},
	} {
		var own, other spin.State
		var period spin.IdlePeriod
		got := never
		for round := 1; round < 10 && got == never; round++ {
			own.EndRound(round == 1)
			if period.Lasts([]spin.ThreadState{own.Now(false), c.other(&other, round)}) {
				got = round
			}
		}
		if got != c.want {
			t.Errorf("the other thread %s: endless after round %d, want %d", name, got, c.want)
		}
	}
}
