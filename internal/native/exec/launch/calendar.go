package launch

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

// calendarBits keeps the calendar, in nanoseconds, within 64 bits. It reaches to the year 2242.
const calendarBits = 33

// calendarStart is the Unix time at which a command's runs start. It is a whole
// second, so that a program's timers round alike from one command to the next.
func calendarStart() (uint64, error) {
	text := os.Getenv("SOURCE_DATE_EPOCH")
	if text == "" {
		return uint64(time.Now().Unix()), nil
	}
	seconds, err := strconv.ParseUint(text, 10, calendarBits)
	if err != nil {
		return 0, fmt.Errorf("SOURCE_DATE_EPOCH is %q, and must be a whole number of seconds since 1970, below 2^%d",
			text, calendarBits)
	}
	return seconds, nil
}
