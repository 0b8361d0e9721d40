package memory

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/reuse"
)

// Backlog is how long after now the controller is still busy.
func (c *Controller) Backlog(now engine.Time) engine.Time { return max(c.free-now, 0) }

// SetBacklog makes it busy for that long after now.
func (c *Controller) SetBacklog(now, backlog engine.Time) { c.free = now + backlog }

// HomesKey names which group each page is at.
func (s *Space) HomesKey() reuse.Key { return s.dealt }

func (s *Space) setHome(page int, home uint8) {
	if old := s.homes[page]; old != home {
		s.dealt += reuse.Key(page).Then(reuse.Key(home)) - reuse.Key(page).Then(reuse.Key(old))
		s.homes[page] = home
	}
}
