package workdir

import (
	"errors"
	"os"
	"testing"
	"testing/fstest"
)

func content(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func write(path, text string) error { return os.WriteFile(path, []byte(text), 0o666) }

func TestEachPrivateRunFindsTheSameFilesAndChangesNone(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("work/deep", 0o777), write("beside", "b"), write("work/deep/in", "i"),
		write("work/gone", "g"))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("work")
	state := func() string { return content("../beside") + content("deep/in") + content("gone") + content("new") }
	change := func() error {
		if found := state(); found != "big" {
			t.Errorf("a run found %q", found)
		}
		return errors.Join(write("deep/in", "x"), write("new", "n"), os.Remove("gone"))
	}
	defer KeepCopy()()
	startedByMainRun := func() (err error) {
		Within(func() { err = Use(true, change) })
		return err
	}
	if err := errors.Join(Use(true, change), Use(true, change), Use(false, startedByMainRun)); err != nil {
		t.Error(err)
	}
	if left := state(); left != "big" {
		t.Errorf("they left %q", left)
	}
}

func TestOnlySourceThatCannotWriteIsSparedTheCopy(t *testing.T) {
	for text, want := range map[string]bool{
		`import ("fmt"; "os"); func f() { fmt.Println(os.ReadFile("in")) }`: false,
		`import "os"; func f() { os.Create("out") }`:                        true,
		`import files "os"; var remove = files.Remove`:                      true,
		`import "example.com/plot"; func f() { plot.Save() }`:               true,
		`func f() { savedInAnotherFile() }`:                                 true,
	} {
		source := fstest.MapFS{"workdir_test.go": {Data: []byte("package p; " + text)}}
		if MayWrite(content, source) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
	if !MayWrite(content, fstest.MapFS{"other.go": {Data: []byte("package p")}}) {
		t.Error("a function outside the source may do anything")
	}
}
