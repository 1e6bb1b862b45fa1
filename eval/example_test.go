package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/huedex/huedex/eval"
	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/moments"
)

func ExampleRun() {
	m, err := method.Parse("moments:weights=w2", moments.Definition)
	if err != nil {
		log.Fatal(err)
	}
	report, err := eval.Run(context.Background(), "photos", []method.Configured{m}, eval.Options{Truth: "truth.csv"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mAP %.3f\n", report.Methods[0].MAP)
}
