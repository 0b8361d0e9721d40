package port

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/analysis/port/source"
	"github.com/swrun/swrun/internal/analysis/port/unified"
	"github.com/swrun/swrun/internal/support/atomicfile"
)

// Patch is the changed files, in the order of their paths.
type Patch []change

type change struct {
	path, shown, before, after string
	edits                      *source.Edits
}

func (c choice) part() source.Part {
	return source.Part{Loop: c.site, Verdict: c.verdict, Options: c.options}
}

func inFileOrder(a, b choice) int {
	return cmp.Or(cmp.Compare(a.verdict.File, b.verdict.File), cmp.Compare(a.seen.First, b.seen.First))
}

func (p *porter) patch(regions plan) (patch Patch) {
	edits := map[string]*source.Edits{}
	edit := func(path string) *source.Edits {
		if edits[path] == nil {
			edits[path] = p.project.files[path].Edit()
		}
		return edits[path]
	}
	for _, r := range regions {
		var parts []source.Part
		for _, c := range r {
			parts = append(parts, c.part())
			for _, callee := range c.callees {
				edit(callee.File).Declare(callee.Line)
			}
		}
		edit(r[0].path).Offload(parts...)
	}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		c := change{path, p.project.shown(path), p.project.files[path].Text(), edits[path].Text(), edits[path]}
		if c.before != c.after {
			patch = append(patch, c)
		}
	}
	return patch
}

func (p Patch) texts() map[string]string {
	texts := map[string]string{}
	for _, c := range p {
		texts[c.path] = c.after
	}
	return texts
}

// Diff is the patch as patch -p1 and git apply take it.
func (p Patch) Diff() []byte {
	var out []byte
	for _, c := range p {
		name := func(side string) string {
			path := side + "/" + filepath.ToSlash(c.shown)
			if strings.ContainsAny(path, " \t\n\"\\") {
				return strconv.Quote(path)
			}
			return path
		}
		out = append(out, unified.Diff(c.edits, name("a"), name("b"))...)
	}
	return out
}

// Apply changes the files: all of them, unless one has been edited meanwhile or cannot be written.
func (p Patch) Apply() error {
	for _, c := range p {
		text, err := os.ReadFile(c.path)
		if err := cmp.Or(err, atomicfile.Check(c.path)); err != nil {
			return fmt.Errorf("no file is changed: %w", err)
		}
		if string(text) != c.before {
			return fmt.Errorf("no file is changed, since %s was edited while port ran", c.shown)
		}
	}
	for _, c := range p {
		if err := atomicfile.Write(c.path, []byte(c.after)); err != nil {
			return err
		}
	}
	return nil
}
