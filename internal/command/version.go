package command

import (
	"cmp"
	"regexp"
	"runtime/debug"
)

// A release's build sets these; see .goreleaser.yaml.
var releaseVersion, releaseCommit string

const commitDigits = 12

// pseudoVersion is what the go command calls a commit that has no tag.
var pseudoVersion = regexp.MustCompile(`[-.]\d{14}-([0-9a-f]{12})`)

// Version names the release of swrun that this program holds, and its commit.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return describeBuild(cmp.Or(info, &debug.BuildInfo{}), releaseVersion, releaseCommit)
}

func describeBuild(info *debug.BuildInfo, version, commit string) string {
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module {
			version = cmp.Or(version, m.Version)
		}
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" && info.Main.Path == module { // or it is that of a user's workload
			commit = cmp.Or(commit, setting.Value)
		}
	}
	if match := pseudoVersion.FindStringSubmatch(version); match != nil {
		commit = cmp.Or(commit, match[1])
	}
	return cmp.Or(version, "(devel)") + ", commit " + cmp.Or(commit[:min(len(commit), commitDigits)], "unknown")
}
