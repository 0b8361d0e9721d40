package command

import (
	"runtime/debug"
	"testing"
)

func TestEachWayToBuildGivesAVersionAndACommit(t *testing.T) {
	const hash, pseudo = "0123456789abcdef0123", "v0.0.0-20260101120000-0123456789ab"
	stamp := []debug.BuildSetting{{Key: "vcs.revision", Value: hash}}
	ours := func(version string) debug.Module { return debug.Module{Path: module, Version: version} }
	for _, c := range []struct {
		info                  debug.BuildInfo
		version, commit, want string
	}{
		{debug.BuildInfo{Main: ours("(devel)")}, "1.2.0", hash, "1.2.0, commit 0123456789ab"},
		{debug.BuildInfo{Main: ours("v1.2.0"), Settings: stamp}, "", "", "v1.2.0, commit 0123456789ab"},
		{debug.BuildInfo{Main: ours(pseudo)}, "", "", pseudo + ", commit 0123456789ab"},
		{debug.BuildInfo{Deps: []*debug.Module{new(ours("v1.2.0"))}, Settings: stamp}, "", "",
			"v1.2.0, commit unknown"},
	} {
		if got := describeBuild(&c.info, c.version, c.commit); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
