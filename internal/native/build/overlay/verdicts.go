package overlay

import (
	"context"
	"os"

	"github.com/swrun/swrun/internal/native/build/driver"
)

// BuildForVerdicts returns a project's program as it is built for verdicts, or "" if the recipe has no command.
// That build has a view of its own, since none of its objects may be taken for up to date by a later one.
// So it may go on beside [Overlay.Build].
func (o *Overlay) BuildForVerdicts(ctx context.Context) (string, error) {
	if o.recipe.Command == "" {
		return "", nil
	}
	recipe := o.recipe
	// -B has make compile everything, whatever is there already.
	recipe.Command = "export " + driver.VerdictsVariable + `=1 MAKEFLAGS="-B $MAKEFLAGS"; ` + recipe.Command
	other, err := Start(ctx, recipe)
	if err != nil {
		return "", err
	}
	defer other.Close()
	program, err := other.Build(ctx, nil)
	if err != nil {
		return "", err
	}
	return o.shared("verdicts"), os.Rename(program, o.shared("verdicts"))
}
