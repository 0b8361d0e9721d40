package driver

import (
	"debug/elf"
	"fmt"
	"os"
	"strings"
)

// launcherSection holds a launcher's strings; see glue/launcher.c.
const launcherSection = ".swrun.launcher"

// launcher is the swrun that a program starts, its version, and the program's chip and mpiexec if it has them.
type launcher struct{ path, version, chip, mpiexec string }

func launcherOf(program string) (l launcher) {
	inspect(program, func(file *elf.File) bool {
		if section := file.Section(launcherSection); section != nil {
			content, _ := section.Data()
			fields := strings.SplitN(string(content)+"\x00\x00\x00\x00", "\x00", 5)
			l = launcher{fields[0], fields[1], fields[2], fields[3]}
		}
		return true
	})
	return l
}

// ChipOf returns the chip that a program was built for, or "" if it is fit for either.
func ChipOf(program string) string { return launcherOf(program).chip }

func setLauncher(program string, l launcher) error {
	content := l.path + "\x00" + l.version + "\x00" + l.chip + "\x00" + l.mpiexec
	file, err := os.OpenFile(program, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	image, err := elf.NewFile(file)
	if err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	section := image.Section(launcherSection)
	if section == nil || uint64(len(content)) >= section.Size {
		return fmt.Errorf("%s has no room for the path of swrun", program)
	}
	_, err = file.WriteAt([]byte(content), int64(section.Offset))
	return err
}

// IsProgram reports whether path is a program that this driver linked.
func IsProgram(path string) bool {
	return inspect(path, func(file *elf.File) bool { return file.Section(launcherSection) != nil })
}

// IsScript reports whether path starts like a script.
func IsScript(path string) bool { return startsWith(path, "#!") }

// CheckVersion refuses a program that another version of swrun linked.
func CheckVersion(program string) error {
	if launcherOf(program).version != version() {
		return fmt.Errorf("%s was built by another version of swrun; build it again from clean", program)
	}
	return nil
}
