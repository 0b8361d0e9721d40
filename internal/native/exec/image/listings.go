package image

import "io"

// Listings is the functions of a program that was built for verdicts. It is nil for any other.
func (im *Image) Listings() *io.SectionReader {
	if s := im.file.Section(".swrun.listings"); s != nil {
		return io.NewSectionReader(s, 0, int64(s.Size))
	}
	return nil
}
