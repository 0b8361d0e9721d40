package driver

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
)

// launcherSection holds the path of the swrun that a program starts, and then
// its version; see glue/launcher.c.
const launcherSection = ".swrun.launcher"

func setLauncher(program, content string) error {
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

// CheckVersion refuses a program that another version of swrun linked.
func CheckVersion(program string) error {
	current := inspect(program, func(file *elf.File) bool {
		section := file.Section(launcherSection)
		if section == nil {
			return false
		}
		content, err := section.Data()
		return err == nil && bytes.Contains(content, []byte("\x00"+version()))
	})
	if !current {
		return fmt.Errorf("%s was built by another version of swrun; build it again from clean", program)
	}
	return nil
}
