package chip

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/swrun/swrun/internal/support/spell"
)

// DefaultName is the chip that is simulated when none is named.
const DefaultName = "sw26010pro"

// maxFileBytes is some twenty times a file that spells out everything.
const maxFileBytes = 256 << 10

//go:embed *.toml
var shipped embed.FS

// Names lists the built-in chips.
func Names() []string {
	entries, _ := shipped.ReadDir(".") // an embedded root is always there
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	return names
}

// Default returns the SW26010pro.
func Default() Chip {
	c, err := builtIn(DefaultName)
	if err != nil {
		panic(err)
	}
	return c
}

// Load returns the built-in chip of that name, or else reads a chip file.
func Load(nameOrFile string) (Chip, error) {
	if name := strings.ToLower(nameOrFile); slices.Contains(Names(), name) {
		return builtIn(name)
	}
	in, err := os.Open(nameOrFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Chip{}, fmt.Errorf("%q is neither a built-in chip nor a file%s",
			nameOrFile, spell.Hint(nameOrFile, Names()))
	}
	if err != nil {
		return Chip{}, err
	}
	defer in.Close()
	return Read(nameOrFile, in)
}

// Read reads a chip file: the built-in chip that it names as its base, with its
// own values on top. The path is for messages.
func Read(path string, in io.Reader) (Chip, error) {
	decoded := transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if err != nil {
		return Chip{}, err
	}
	if len(text) > maxFileBytes {
		return Chip{}, fmt.Errorf("%s: a chip file holds at most %d KB", path, maxFileBytes>>10)
	}
	f, err := parse(path, text)
	if err != nil {
		return Chip{}, err
	}
	if len(f.tree) == 0 {
		return Chip{}, fmt.Errorf("%s: the chip file is empty", path)
	}
	base, err := f.base()
	if err != nil {
		return Chip{}, f.locate(err)
	}
	return f.over(base)
}

func builtIn(name string) (Chip, error) {
	text, err := shipped.ReadFile(name + ".toml")
	if err != nil {
		return Chip{}, fmt.Errorf("unknown chip %q%s", name, spell.Hint(name, Names()))
	}
	f, err := parse(name+".toml", text)
	if err != nil {
		return Chip{}, err
	}
	return f.over(Chip{Name: name})
}
