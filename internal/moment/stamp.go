package moment

import (
	"regexp"
	"strconv"
	"time"
)

// unixTime matches seconds from 1973 to 2286. The digits after them make it milli-, micro- or nanoseconds.
var unixTime = regexp.MustCompile(`^(\d{9,10})(?:(\d{3}|\d{6}|\d{9})(?:\.\d+)?|\.(\d+))?$`)

// ParseStamp reads a time that a program has written: what ParseIn reads, or a Unix time.
// What programs write for no time gives zero.
func ParseStamp(text string, zone *time.Location) (Time, error) {
	if text == "" || text == "null" || text == "0" {
		return 0, nil
	}
	match := unixTime.FindStringSubmatch(text)
	if match == nil {
		return ParseIn(text, zone)
	}
	micros, err := strconv.ParseInt(match[1]+(match[2] + match[3] + "000000")[:6], 10, 64)
	return Of(time.UnixMicro(micros)), err
}
