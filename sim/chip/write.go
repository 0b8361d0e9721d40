package chip

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// TOML returns a chip file that spells out every parameter, and that Read turns back into c.
func (c *Chip) TOML() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "format = %d\nbase = %s\n", Format, quote(c.Name))
	current := ""
	for _, p := range c.Parameters() {
		section, name, _ := strings.Cut(p.Key, ".")
		if section != current {
			fmt.Fprintf(&out, "\n[%s]\n", section)
			current = section
		}
		fmt.Fprintf(&out, "%s = { value = %s, unit = %s, confidence = %q, ",
			name, p.Text(), quote(p.Unit), p.Confidence)
		if p.Range != (Range{}) {
			low, high := p, p
			low.Value, high.Value = p.Range.Low, p.Range.High
			fmt.Fprintf(&out, "range = [%s, %s], ", low.Text(), high.Text())
		}
		fmt.Fprintf(&out, "source = %s }\n", quote(p.Source))
	}
	return out.Bytes()
}

// quote writes a TOML string, which is JSON's but for one more escape.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // every string has an encoding
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}
