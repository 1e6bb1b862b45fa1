module simdgen

go 1.26.0
