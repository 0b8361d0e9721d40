package learn

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/swrun/swrun"
)

const module = "github.com/swrun/swrun"

// dependencies are the only other modules that the Go lessons need.
var dependencies = []string{"github.com/agnivade/levenshtein", "github.com/pelletier/go-toml/v2", "golang.org/x/text"}

// library is the copy of swrun that Go lessons build against, and its folder in
// the course. That is named for the contents, so two releases never mix.
var library = sync.OnceValues(func() (string, files) {
	source := files{}
	source.addSources(swrun.API())
	source.addSources(swrun.Library())
	source["go.mod"] = fmt.Appendf(nil, "module %s\n%s", module, requirements(source["go.mod"]))
	sum := sha256.New()
	for _, name := range source.names() {
		sum.Write(source[name])
	}
	return path.Join(".swrun", fmt.Sprintf("library-%x", sum.Sum(nil)[:4])), source
})

// addSources leaves out the tests.
func (f files) addSources(from fs.FS) {
	err := fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") &&
			!strings.Contains(name, "/testdata/") {
			f[name], err = fs.ReadFile(from, name)
		}
		return err
	})
	if err != nil {
		panic(err)
	}
}

// requirements keeps of a go.mod the Go version, and the versions of our dependencies.
func requirements(goMod []byte) string {
	var kept strings.Builder
	for line := range strings.Lines(string(goMod)) {
		words := strings.Fields(strings.TrimPrefix(line, "require "))
		switch {
		case len(words) < 2:
		case words[0] == "go":
			fmt.Fprintf(&kept, "\ngo %s\n\n", words[1])
		case slices.Contains(dependencies, words[0]):
			fmt.Fprintf(&kept, "require %s %s\n", words[0], words[1])
		}
	}
	return kept.String()
}

// moduleFiles make a Go module of a folder, from which the course's own is at root.
func moduleFiles(root string) files {
	dir, source := library()
	const form = "module lessons\n%srequire %[2]s v0.0.0\n\nreplace %[2]s => %s/%s\n"
	return files{
		"go.mod": fmt.Appendf(nil, form, requirements(source["go.mod"]), module, root, dir), "go.sum": source["go.sum"],
	}
}
