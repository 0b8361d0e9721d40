package chip

import (
	"cmp"
	"fmt"
	"math/bits"
)

// refusal is an error that knows the keys to blame, so that a file can name their line.
type refusal struct {
	message string
	keys    []string
}

func (r *refusal) Error() string { return r.message }

func refuse(message string, keys ...string) error { return &refusal{message, keys} }

// Validate refuses a value, or a combination of values, that the model cannot take.
func (c *Chip) Validate() error {
	for _, f := range fields() {
		if err := f.check(f.get(c)); err != nil {
			return err
		}
	}
	return cmp.Or(
		c.powerOfTwo("cpe.vector_lanes"),
		c.powerOfTwo("mpe.vector_lanes"),
		c.powerOfTwo("cache.line_bytes"),
		c.powerOfTwo("mpe_cache.line_bytes"),
		c.powerOfTwo("mpe_cache.page_kb"),
		c.powerOfTwo("memory.grain_bytes"),
		c.atMost("cache.small_kb", "cache.large_kb"),
		c.atMost("mpe_cache.l1_kb", "mpe_cache.l2_kb"),
		c.cacheLeavesLDM(),
		c.wholeSets("cache.small_kb", "cache.ways", "cache.line_bytes"),
		c.wholeSets("cache.large_kb", "cache.ways", "cache.line_bytes"),
		c.wholeSets("mpe_cache.l1_kb", "mpe_cache.l1_ways", "mpe_cache.line_bytes"),
		c.wholeSets("mpe_cache.l2_kb", "mpe_cache.l2_ways", "mpe_cache.line_bytes"),
	)
}

func (c *Chip) whole(key string) int {
	value, err := c.Get(key)
	if err != nil {
		panic(err)
	}
	return int(value)
}

func isPowerOfTwo(n int) bool { return bits.OnesCount(uint(n)) == 1 }

func (c *Chip) powerOfTwo(key string) error {
	if n := c.whole(key); !isPowerOfTwo(n) {
		return refuse(fmt.Sprintf("%s must be a power of two, not %d", key, n), key)
	}
	return nil
}

func (c *Chip) atMost(small, large string) error {
	if a, b := c.whole(small), c.whole(large); a > b {
		return refuse(fmt.Sprintf("%s = %d is more than %s = %d", small, a, large, b), small, large)
	}
	return nil
}

func (c *Chip) cacheLeavesLDM() error {
	if c.Cache.LargeKB >= c.LDM.KB {
		return refuse(fmt.Sprintf("cache.large_kb = %d leaves nothing of ldm.kb = %d, of which the cache is a part",
			c.Cache.LargeKB, c.LDM.KB), "cache.large_kb", "ldm.kb")
	}
	return nil
}

func (c *Chip) wholeSets(kb, ways, line string) error {
	size, set := c.whole(kb)*1024, c.whole(ways)*c.whole(line)
	if size == 0 || size%set == 0 && isPowerOfTwo(size/set) {
		return nil
	}
	return refuse(fmt.Sprintf("%s = %d with %s = %d and %s = %d makes %.4g sets, which must be a power of two",
		kb, c.whole(kb), ways, c.whole(ways), line, c.whole(line), float64(size)/float64(set)), kb, ways, line)
}
