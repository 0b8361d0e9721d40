package omp

import (
	"slices"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/sim/finding"
)

type variants struct {
	*openmp.Choice
	versions  []openmp.Version
	functions []uint64
	at        finding.Position
}

func newVariants(t *task, a *process.Args) uint64 {
	choice, err := openmp.NewChoice(text(a[0], a[1]), text(a[2], a[3]))
	if err != nil {
		t.fiber.Refuse("%v", err)
	}
	return t.handle(&variants{Choice: choice, at: t.fiber.Where()})
}

func addVariant(t *task, a *process.Args) {
	v, name := t.variants(a[0]), text(a[1], a[2])
	if v.index(name) >= 0 {
		t.fiber.Refuse("%q has a version %q already", v.Name(), name)
	}
	v.versions = append(v.versions, openmp.Version{Name: name, OnMPE: integer(a[3]) == 0})
	v.functions = append(v.functions, a[4])
}

func (v *variants) index(name string) int {
	return slices.IndexFunc(v.versions, func(version openmp.Version) bool { return version.Name == name })
}

// callVariants has the MPE call a version, which opens its own regions. In a region, the thread runs it alone.
func callVariants(t *task, a *process.Args) uint64 {
	v, argument := t.variants(a[0]), a[1]
	if len(v.versions) == 0 {
		t.fiber.Refuse("%q has no versions; add them with swrun_variant", v.Name())
	}
	run := func(t *task, version openmp.Version) { t.run(v.functions[v.index(version.Name)], argument) }
	if t.launch == nil {
		chosen := openmp.Plain(v.versions).Name
		t.fiber.Enclose(v.Name(), v.at, func() {
			if t.process.Baseline {
				run(t, openmp.Plain(v.versions))
			} else {
				chosen = t.openmp.Variants(v.Choice, func(version openmp.Version) { run(t, version) }, v.versions...)
			}
		})
		return uint64(v.index(chosen))
	}
	versions := slices.Clone(v.versions)
	for i, version := range versions {
		versions[i].Run = func(thread *openmp.Thread) { run(t.on(thread), version) }
	}
	return uint64(v.index(t.thread.Variants(gofront.Caller(t.thread), v.Choice, versions...)))
}
