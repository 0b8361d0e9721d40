package roms

import (
	"slices"
	"testing"
)

func TestExchangeRestoresTheGhostsOfTheStart(t *testing.T) {
	compute(t, channel(16, 5, 3), func(m *model) {
		m.start(frontalWater)
		want, got := m.temp.value.Host(), m.temp.half.Host()
		m.everyCell(m.nz, func(at int) { got[at] = want[at] })
		m.exchange(mirrored(m.temp.half, m.nz, ghosts))
		if !slices.Equal(got, want) {
			t.Error("the ghosts differ from the cells that they stand for")
		}
	})
}

func TestFlowThroughAWallChangesSign(t *testing.T) {
	compute(t, channel(16, 5, 3), func(m *model) {
		v := m.velocity[y].Host()
		v[m.at(7, 1, 2)], v[m.at(7, 4, 2)] = 3, 4
		m.exchangeVelocity()
		near(t, "beyond the southern wall", v[m.at(7, -1, 2)], -3, 0)
		near(t, "beyond the northern wall", v[m.at(7, 6, 2)], -4, 0)
	})
}
