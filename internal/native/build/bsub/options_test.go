package bsub

import (
	"strings"
	"testing"
)

func TestOptionsBecomeFlags(t *testing.T) {
	for _, c := range []struct{ line, chip, flags, command string }{
		{"-I -q q ./a", "sw26010", "--stack=main", "./a"},
		{"-b ./a -n 4", "sw26010pro", "--stack=ldm --cross-size=0 --priv-size=2 --share-size=64", "./a -n 4"},
		{"-b -share_size 9 -host_stack 8 -cross_size 7 -priv_size 6 a", "sw26010pro",
			"--stack=ldm --cross-size=7 --host-stack=8 --priv-size=6 --share-size=9", "a"},
		{"-cgsp 7 -mpecg 6 -cache_size 0 -ldm_share_mode 5 -ldm_share_size 4 a", "",
			"--stack=main --cache=0 --cpes=7 --ldm-share-mode=5 --ldm-share-size=4 --groups=6", "a"},
		{"-N 2 -np 6 a", "", "--stack=main --ranks=12 --ranks-per-chip=6", "a"},
		{"-N 4 a", "", "--stack=main --ranks=4 --ranks-per-chip=1", "a"},
		{"-N 3 -n 8 a", "", "--stack=main --ranks=8 --ranks-per-chip=3", "a"},
		{"-swrunarg -c128 a", "", "--stack=main --cache=128", "a"},
		{"-xmalloc -crossmalloc a", "", "--stack=main --xmalloc", "a"},
		{"-n 8 a", "", "--stack=main --ranks=8", "a"},
		{"-swrunarg -b -p -m 1 -perf -sw3runarg -n -n 1 -np 6 a", "", "--stack=main", "a"},
	} {
		job, err := Parse(strings.Fields(c.line))
		flags, command := strings.Join(job.Flags(c.chip), " "), strings.Join(job.Command, " ")
		if err != nil || flags != c.flags || command != c.command {
			t.Errorf("bsub %s: flags %q, command %q, error %v", c.line, flags, command, err)
		}
	}
}

func TestBadLinesAreExplained(t *testing.T) {
	for line, want := range map[string]string{
		"-I -b":             "no program",
		"-cgsp":             "-cgsp needs a value",
		"-cgsp ./a":         `-cgsp takes a whole number, not "./a"`,
		"-share_size -1 a":  "whole number",
		"-share-size 100 a": "did you mean -share_size?",
		"-mpecg 4 a":        "1, 2, 3 or 6",
		"-n 0 a":            "at least 1",
	} {
		if _, err := Parse(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("bsub %s: got %v, want %q", line, err, want)
		}
	}
}
