package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// kit is the plugin and the glue, built for one GCC.
type kit struct {
	gcc     gcc
	dir     string
	version string

	Linked  []string // glue symbols that every program gets
	Wrapped []string // library functions that the glue stands in front of
	Defined []string // every symbol of the glue, sorted
}

const kitManifest = "kit.json"

func (k kit) plugin() string  { return filepath.Join(k.dir, "swrun.so") }
func (k kit) glue() string    { return filepath.Join(k.dir, "libswrun.a") }
func (k kit) include() string { return filepath.Join(k.dir, "glue", "include") }

func (d Driver) openKit(ctx context.Context) (kit, error) {
	gcc, err := d.findGCC(ctx)
	if err != nil {
		return kit{}, err
	}
	k, home, err := d.placeKit(gcc)
	if err != nil {
		return kit{}, err
	}
	if k.load() == nil {
		return k, nil
	}
	err = home.whileLocked(ctx, func() error {
		if k.load() == nil {
			return nil // built while we waited
		}
		return d.installKit(ctx, gcc, home)
	})
	if err != nil {
		return kit{}, err
	}
	return k, k.load()
}

// placeKit says where in the cache the kit for a GCC belongs.
func (d Driver) placeKit(gcc gcc) (kit, entry, error) {
	k := kit{gcc: gcc, version: version()}
	recipe := slices.Concat([]string{k.version, gcc.path, gcc.identity, fmt.Sprint(gcc.has("gfortran"))},
		pluginBuildFlags, glueBuildFlags, extraKitFlags())
	home, err := d.cacheEntry("kits", digest(recipe...))
	k.dir = home.path("ready")
	return k, home, err
}

func (k *kit) load() error {
	for _, part := range []string{k.plugin(), k.glue()} {
		if _, err := os.Stat(part); err != nil {
			return err
		}
	}
	manifest, err := os.ReadFile(filepath.Join(k.dir, kitManifest))
	if err != nil {
		return err
	}
	return json.Unmarshal(manifest, k)
}

// installKit builds aside and renames, so that nobody sees half a kit.
func (d Driver) installKit(ctx context.Context, gcc gcc, home entry) error {
	ready, building := home.path("ready"), home.path("building")
	for _, leftover := range []string{ready, building} {
		if err := os.RemoveAll(leftover); err != nil {
			return unusableCache(err)
		}
	}
	if err := d.buildKit(ctx, kit{gcc: gcc, dir: building}); err != nil {
		return err
	}
	return os.Rename(building, ready)
}

// version names the plugin and glue of this swrun. Objects and programs made
// with others may speak differently to the simulator.
func version() string { return digestEmbedded(func(string) bool { return true }) }
