package sensitivity

import (
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

// withoutIdleLibraries leaves out the parameters of libraries where they cannot matter, for each costs two runs.
func withoutIdleLibraries(variants []*variant, r *record.Record) []*variant {
	used := slices.ContainsFunc(r.Libraries, func(l record.Library) bool {
		return l.KernelCalls > 0 || l.Seconds > negligible*r.Seconds
	})
	compiled := len(r.Loops) > 0 // its own loops may be in quad precision
	return slices.DeleteFunc(variants, func(v *variant) bool {
		return strings.HasPrefix(v.Key, "library.") && !used && (!compiled || !strings.Contains(v.Key, "quad"))
	})
}
