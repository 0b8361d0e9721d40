package cache

const (
	mostWays = 16

	eachNibble = 0x1111_1111_1111_1111
	eachByte   = 0x0101_0101_0101_0101
	waysInTurn = 0xfedc_ba98_7654_3210
)

// set finds and ranks the ways of one set without moving their lines, and with
// no branch that depends on which way a line is in.
type set struct {
	recent uint32 // the number of the line that was used last
	listed bool
	order  uint64 // a nibble for each way, from the most recently used up
	// marks has a byte of each way's line number, so that eight are compared at once.
	marks [mostWays / 8]uint64
}

// markOf is never 0, which an absent way has, nor 1, which candidates could take for that.
func markOf(number uint32) uint64 { return uint64(number*0x9e3779b1>>24) | 2 }

// candidates sets the top bit of a byte for each of eight ways that has the mark, and perhaps others.
func (s *set) candidates(firstWay uint, mark uint64) uint64 {
	same := s.marks[firstWay/8%2] ^ mark*eachByte
	return (same - eachByte) &^ same & (eachByte << 7)
}

// way returns the way that is that far down the order of use.
func (s *set) way(rank uint) uint { return uint(s.order>>(rank*4&63)) % mostWays }

// promote makes a way the most recently used.
func (s *set) promote(way uint) {
	same := s.order ^ uint64(way)*eachNibble
	zeros := (same - eachNibble) &^ same & (eachNibble << 3)
	newer := zeros ^ (zeros - 1) // its own nibble and those before it
	s.order = s.order&^newer | s.order<<4&newer | uint64(way)
}

// hold notes the mark of what a way holds now.
func (s *set) hold(way uint, mark uint64) {
	eight, shift := &s.marks[way/8%2], way%8*8
	*eight = *eight&^(0xff<<shift) | mark<<shift
}
