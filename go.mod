module unwind

go 1.26
