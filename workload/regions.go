package workload

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// regions is the OpenMP runtime, for bodies that take the thread of package gomp.
type regions struct{ *openmp.Runtime }

func (r regions) Target(body func(*gomp.Thread), clauses ...gomp.RegionClause) {
	r.Runtime.Target(func(t *openmp.Thread) { body((*gomp.Thread)(t)) }, reusable(clauses)...)
}

func (r regions) Host(body func(*gomp.Thread), clauses ...gomp.RegionClause) {
	r.Runtime.Host(func(t *openmp.Thread) { body((*gomp.Thread)(t)) }, reusable(clauses)...)
}

func reusable(clauses []gomp.RegionClause) []gomp.RegionClause {
	return append([]gomp.RegionClause{openmp.Reusable()}, clauses...)
}
