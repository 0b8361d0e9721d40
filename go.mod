module github.com/swrun/swrun

go 1.26
