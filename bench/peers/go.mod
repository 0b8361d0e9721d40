module github.com/swrun/swrun/bench/peers

go 1.26.0

require github.com/swrun/swrun v0.0.0

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/rs/xid v1.6.0 // indirect
	github.com/sarchlab/akita/v4 v4.9.0
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/swrun/swrun => ../..
