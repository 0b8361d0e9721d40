package gomp_test

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// regions is the runtime, for bodies that take the thread of package gomp.
type regions struct{ *openmp.Runtime }

func (r regions) Target(body func(*gomp.Thread), clauses ...gomp.RegionClause) {
	r.Runtime.Target(func(t *openmp.Thread) { body((*gomp.Thread)(t)) }, clauses...)
}

func (r regions) TargetSerial(body func(*gomp.Thread), clauses ...gomp.RegionClause) {
	r.Runtime.TargetSerial(func(t *openmp.Thread) { body((*gomp.Thread)(t)) }, clauses...)
}

func (r regions) Host(body func(*gomp.Thread), clauses ...gomp.RegionClause) {
	r.Runtime.Host(func(t *openmp.Thread) { body((*gomp.Thread)(t)) }, clauses...)
}

func (r regions) HostThreads(threads int, body func(*gomp.Thread)) {
	r.Runtime.HostThreads(threads, func(t *openmp.Thread) { body((*gomp.Thread)(t)) })
}

func parallel(first *gomp.Thread, threads int, body func(*gomp.Thread)) {
	(*openmp.Thread)(first).Parallel(threads, func(t *openmp.Thread) { body((*gomp.Thread)(t)) })
}

func league(first *gomp.Thread, teams int, body func(*gomp.Thread)) {
	(*openmp.Thread)(first).League(teams, func(t *openmp.Thread) { body((*gomp.Thread)(t)) })
}
