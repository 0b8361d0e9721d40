package cache

// Assign makes the cache hold what another of the same shape does.
func (c *Cache) Assign(from *Cache) {
	copy(c.sets, from.sets)
	copy(c.lines, from.lines)
	copy(c.filled, from.filled)
	c.fill, c.pass = from.fill, from.pass
}
