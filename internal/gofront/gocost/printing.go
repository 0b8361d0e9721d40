package gocost

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/swrun/swrun/internal/model/library"
)

// printing is a call of fmt or log that every run of a region makes.
type printing struct {
	region *region
	text   library.Text
}

// notePrinting counts what a call formats. One in an arm with no marker is taken for a rare message.
func (w *walker) notePrinting(e *ast.CallExpr) {
	if w.arm != nil || w.state == nil || w.info.Uses[nameOf(e.Fun)].Pkg().Path() == "testing" {
		return
	}
	text := library.Text{Statements: 1}
	for _, arg := range e.Args {
		kind, _ := w.underlying(w.typeOf(arg)).(*types.Basic)
		switch value := w.info.Types[arg].Value; {
		case value != nil && value.Kind() == constant.String:
			text.Bytes += int64(len(constant.StringVal(value)))
			continue
		case kind != nil && kind.Info()&types.IsFloat != 0:
			text.Reals++
		case kind != nil && kind.Info()&types.IsInteger != 0:
			text.Integers++
		}
		text.Bytes += library.FieldBytes
	}
	w.printings = append(w.printings, printing{w.region, text})
}

// textOf is what one run of a region formats.
func (t *trace) textOf(r *region) (text library.Text) {
	for _, p := range t.printings {
		if p.region == r {
			text.Add(p.text)
		}
	}
	return text
}
