package driver

import (
	"context"
	"io/fs"
	"os"

	"github.com/swrun/swrun/internal/run/private"
)

// Preload builds the library of private.Command.Preload, once, and returns its path.
func (d Driver) Preload(ctx context.Context) (string, error) {
	d, err := d.withDefaults()
	if err != nil {
		return "", err
	}
	gcc, err := d.findGCC(ctx)
	if err != nil {
		return "", err
	}
	recipe := []string{private.PreloadName, gcc.path, gcc.identity}
	files, _ := fs.Glob(private.PreloadSources, "*/*") // embedded files cannot fail
	for _, file := range files {
		text, _ := private.PreloadSources.ReadFile(file)
		recipe = append(recipe, string(text))
	}
	home, err := d.cacheEntry("preload", digest(recipe...))
	if err != nil {
		return "", err
	}
	return home.path(private.PreloadName), home.fillOnce(ctx, func() error {
		_ = os.RemoveAll(home.path("preload")) // which a killed build has left
		if err := os.CopyFS(home.path(), private.PreloadSources); err != nil {
			return unusableCache(err)
		}
		_, err := Driver{Dir: home.path()}.output(ctx, gcc.path, append(extraKitFlags(), "-std=gnu11", "-O1", "-fPIC",
			"-shared", "-D_GNU_SOURCE", "-Wl,-Bsymbolic", "preload/libc.c", "-o", private.PreloadName, "-ldl")...)
		return err
	})
}
