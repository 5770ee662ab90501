package host_test

import (
	"context"
	"fmt"
	"log"

	"pocketto/host"
)

func Example() {
	ctx := context.Background()
	core, err := host.New(ctx, host.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer core.Close(ctx)

	// A refusal is a result; an error means that the core itself failed.
	result, err := core.Run(ctx, host.Request{Args: []string{"structure", "no-such-plan.md", "--json"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("exit status", result.Status)
	// Output: exit status 1
}
