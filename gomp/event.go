package gomp

import (
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
)

// Event is a word of main memory that tasks and threads can wait on. Any core
// can fulfil it. Fulfilments are counted, so one that comes early is not lost.
type Event = tasking.Event

// NewEvent returns an event that is not fulfilled. The name appears in findings and graphs.
func NewEvent(name string) *Event { return tasking.NewEvent(name) }

// Fulfil flushes the cache, and releases all that waits for an event.
func (t *Thread) Fulfil(e *Event) { t.taskState().Fulfil(e) }

// Await waits until an event is fulfilled, and runs descendants of the running task meanwhile.
func (t *Thread) Await(e *Event) { t.taskState().Await(e) }

// Rearm uses up one fulfilment of an event, if it has any.
func (t *Thread) Rearm(e *Event) { t.taskState().Rearm(e) }

// Meanwhile has the MPE run body while the CPEs are at work on the region, which
// lasts until it returns. It can fulfil and await events and, in a Target, create
// tasks for the first team. In the baseline, the two take turns on the MPE.
func Meanwhile(body func(mpe *Thread)) RegionClause { return openmp.Meanwhile(regionBody(body)) }
