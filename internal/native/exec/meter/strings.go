package meter

import (
	"strings"
	"unicode"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// stringRoutine prices the mem* and str* functions by the bytes that they had to touch.
func stringRoutine(name string) routine {
	switch name {
	case "memcpy", "mempcpy", "memmove":
		return func(c call) { c.copyBytes(0, 1, c.length(2)) }
	case "bcopy":
		return func(c call) { c.copyBytes(1, 0, c.length(2)) }
	case "memset":
		return func(c call) { c.fill(c.args[0], c.length(2)) }
	case "bzero":
		return func(c call) { c.fill(c.args[0], c.length(1)) }
	case "memcmp", "bcmp":
		return func(c call) { c.compare(c.length(2), func(a, b byte) bool { return a == b }) }
	case "strcmp", "strncmp", "strcasecmp", "strncasecmp":
		return compareStrings(strings.HasPrefix(name, "strn"), strings.Contains(name, "case"))
	case "memchr":
		return func(c call) { c.scan(c.upToResult(func() int64 { return c.length(2) })) }
	case "strchr", "strstr", "strpbrk":
		return func(c call) { c.scan(c.upToResult(func() int64 { return c.stringBytes(0, noLimit) })) }
	case "strspn", "strcspn":
		return func(c call) { c.scan(int64(c.result) + 1) }
	case "strlen", "strrchr", "strdup":
		return func(c call) { c.scan(c.stringBytes(0, noLimit)) }
	case "strnlen", "strndup":
		return func(c call) { c.scan(c.stringBytes(0, c.length(1))) }
	case "strcpy", "stpcpy":
		return func(c call) { c.copyString(c.args[0], c.stringBytes(1, noLimit)) }
	case "strncpy":
		return func(c call) {
			n := c.stringBytes(1, c.length(2))
			c.copyString(c.args[0], n)
			c.fill(c.args[0]+uint64(n), c.length(2)-n)
		}
	case "strcat":
		return func(c call) { c.appended(lengthOf(c.args[1], noLimit)) }
	case "strncat":
		return func(c call) { c.appended(lengthOf(c.args[1], c.length(2))) }
	}
	return nil
}

func compareStrings(bounded, fold bool) routine {
	same := func(a, b byte) bool {
		return a != 0 && (a == b || fold && unicode.ToLower(rune(a)) == unicode.ToLower(rune(b)))
	}
	if bounded {
		return func(c call) { c.compare(c.length(2), same) }
	}
	return func(c call) { c.compare(noLimit, same) }
}

func (c call) length(arg int) int64 { return int64(min(c.args[arg], noLimit)) }

// stringBytes counts a string with its terminator.
func (c call) stringBytes(arg int, limit int64) int64 {
	return min(lengthOf(c.args[arg], limit)+1, limit)
}

// upToResult counts the bytes that a search read.
func (c call) upToResult(all func() int64) int64 {
	if c.result == 0 {
		return all()
	}
	return int64(c.result-c.args[0]) + 1
}

func (c call) copyBytes(to, from int, n int64) {
	if c.copiesBuffer(c.id(from), c.args[to], c.args[from], n) {
		return
	}
	c.pass(copyWords, copyElements, n, span{c.id(from), c.args[from], false}, span{c.id(to), c.args[to], true})
}

func (c call) fill(to uint64, n int64) { c.pass(fillWords, storeElements, n, span{c.id(0), to, true}) }

// span is where a routine reads or writes consecutive bytes.
type span struct {
	id    memory.Site
	host  uint64
	write bool
}

// pass goes over n bytes of each span, by words and then by the bytes that are left.
func (c call) pass(byWords, byBytes body, n int64, spans ...span) {
	words := n / wordBytes
	if n <= shortBytes {
		words = 0
	}
	for _, s := range spans {
		if n > 0 {
			c.checkEnds(s.id, s.write, s.host, s.host+uint64(n-1), 1)
		}
		if words > 0 {
			c.stream(s.id, s.host, wordBytes, wordBytes, s.write)
		}
		if rest := n - words*wordBytes; rest > 0 {
			c.touch(s.id, s.host+uint64(n-rest), rest, s.write)
		}
	}
	cycles := c.price(byWords, n/wordBytes).Cycles + c.price(byBytes, n%wordBytes).Cycles
	c.runStreams(pipeline.Work{Cycles: cycles}, int(words))
}

// shortBytes is too few to be worth a stream.
const shortBytes = 128

func (c call) scan(n int64) {
	c.stream(c.id(0), c.args[0], 1, 1, false)
	c.run(scanElements, n)
}

func (c call) compare(limit int64, same func(a, b byte) bool) {
	var n uint64
	for more := true; more && int64(n) < limit; n++ {
		more = same(*at[byte](c.args[0] + n), *at[byte](c.args[1] + n))
	}
	c.stream(c.id(0), c.args[0], 1, 1, false)
	c.stream(c.id(1), c.args[1], 1, 1, false)
	c.run(compareElements, int64(n))
}

func (c call) copyString(to uint64, n int64) {
	c.stream(c.id(1), c.args[1], 1, 1, false)
	c.stream(c.id(0), to, 1, 1, true)
	c.run(copyElements, n)
}

// appended charges for finding the end of a string, and adding n characters there.
func (c call) appended(n int64) {
	before := lengthOf(c.args[0], noLimit) - n
	c.scan(before)
	c.copyString(c.args[0]+uint64(before), n)
	c.touch(c.id(0), c.args[0]+uint64(before+n), 1, true)
}
