package image

// Listings is the functions of a program that was built for verdicts. It is nil for any other.
func (im *Image) Listings() ([]byte, error) {
	if s := im.file.Section(".swrun.listings"); s != nil {
		return s.Data()
	}
	return nil, nil
}
