module github.com/swrun/swrun

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/pelletier/go-toml/v2 v2.4.3
	golang.org/x/text v0.44.0
)

require github.com/rivo/uniseg v0.4.7

require (
	github.com/gofrs/flock v0.13.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)
