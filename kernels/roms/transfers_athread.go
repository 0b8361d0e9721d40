package roms

import "github.com/swrun/swrun/athread"

// A tally is a reply word, with the count that it will reach when all its transfers are done.
type tally struct {
	word athread.Reply
	due  int
}

func newTally(c *athread.CPE) tally { return tally{word: c.Reply()} }

// add counts one more transfer, and returns the word to give it.
func (t *tally) add() athread.Reply {
	t.due++
	return t.word
}

func (t *tally) wait(c *athread.CPE) { c.Wait(t.word, t.due) }

// doubleBuffer starts to fetch each round's input before it works on the round
// before. Rounds of equal parity share a buffer.
func doubleBuffer(rounds int, fetch, work func(round int)) {
	for round := range rounds + 1 {
		if round < rounds {
			fetch(round)
		}
		if round > 0 {
			work(round - 1)
		}
	}
}

// widestTile returns the whole blocks of columns that fit in free LDM, when each
// column takes this many elements. It asks for one block even if that cannot fit.
func widestTile(c *athread.CPE, perColumn, ghostColumns int) int {
	const alignment = 4096 // room for reply words, and for rounding each array up
	columns := (c.FreeLDM()-alignment)/(8*perColumn) - ghostColumns
	return max(columns/block, 1) * block
}
