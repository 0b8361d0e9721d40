package roms

import "testing"

func TestStripsCoverARowAndOccupyEveryThread(t *testing.T) {
	for _, nx := range []int{96, 384, 512} {
		g := newGrid(channel(nx, 64, 1))
		for threads := 1; threads <= 384; threads++ {
			across, next := g.stripsPerRow(threads, tileWidth), 0
			for part := range across {
				i, n := g.columns(part, across)
				if i != next || n < block || n > tileWidth {
					t.Fatalf("%d threads on %d columns: strip %d has %d from %d", threads, nx, part, n, i)
				}
				next += n
			}
			if next != nx || across*g.ny < threads {
				t.Fatalf("%d threads on %d columns: %d strips a row cover %d", threads, nx, across, next)
			}
		}
	}
}
