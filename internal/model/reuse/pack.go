package reuse

import (
	"encoding/binary"
	"slices"
)

// A trace is packed by guessing each word: it has moved on as far as it did last time, at
// the same place after the same site. Only the errors are kept, and most of them are zero.

const guessBits = 12

// Sites is the range of the words that begin a trace's records.
type Sites struct{ Start, Bytes uint64 }

type guesser struct {
	sites   Sites
	place   uint64
	guesses [1 << guessBits]struct{ last, step uint64 }
}

func (g *guesser) guess() uint64 {
	known := &g.guesses[g.place%(1<<guessBits)]
	return known.last + known.step
}

func (g *guesser) learn(word uint64) {
	known := &g.guesses[g.place%(1<<guessBits)]
	known.last, known.step = word, word-known.last
	g.place++
	if word-g.sites.Start < g.sites.Bytes {
		g.place = word * 0x9e3779b97f4a7c15 >> (64 - guessBits)
	}
}

// Packer packs a trace piece by piece.
type Packer struct {
	guesser
	bytes []byte
	right uint64 // guesses since the last error
}

// NewPacker starts on a trace.
func NewPacker(sites Sites) *Packer { return &Packer{guesser: guesser{sites: sites}} }

// Add packs the next words.
func (p *Packer) Add(words []uint64) {
	for _, word := range words {
		if guess := p.guess(); word == guess {
			p.right++
		} else {
			p.bytes = binary.AppendVarint(binary.AppendUvarint(p.bytes, p.right), int64(word-guess))
			p.right = 0
		}
		p.learn(word)
	}
}

// Bytes is the size of what has been packed so far.
func (p *Packer) Bytes() int { return len(p.bytes) }

// Packed returns the whole trace.
func (p *Packer) Packed() []byte { return slices.Clone(binary.AppendUvarint(p.bytes, p.right)) }

// Unpacker gives a packed trace back piece by piece.
type Unpacker Packer

// NewUnpacker starts on what Packed has returned.
func NewUnpacker(sites Sites, packed []byte) *Unpacker {
	right, n := binary.Uvarint(packed)
	return &Unpacker{guesser: guesser{sites: sites}, bytes: packed[n:], right: right}
}

// Read fills words with the next of the trace.
func (u *Unpacker) Read(words []uint64) {
	for i := range words {
		words[i] = u.guess()
		if u.right > 0 {
			u.right--
		} else {
			wrongBy, n := binary.Varint(u.bytes)
			right, m := binary.Uvarint(u.bytes[n:])
			u.bytes, u.right = u.bytes[n+m:], right
			words[i] += uint64(wrongBy)
		}
		u.learn(words[i])
	}
}
