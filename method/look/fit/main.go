// Command fit fits look's projection to a folder of labeled pictures.
//
//	go run ./method/look/fit -out method/look/projection.bin DIR
//
// DIR holds the pictures and truth.csv, whose columns are file and group. The
// committed projection comes from 24 pictures of each class of Caltech-101
// (Fei-Fei, Fergus and Perona), reduced to 160 pixels. The draws are seeded, so
// on one kind of processor a run repeats. A new projection needs a new version
// of the column.
package main

import (
	"flag"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "projection.bin", "the file to write")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: fit [-out FILE] DIR")
	}
	t, err := readTraining(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	p, err := fit(t)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(*out, p, 0o644); err != nil {
		log.Fatal(err)
	}
}
