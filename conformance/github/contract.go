package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
)

// CheckContract compares exchanges with @octokit/openapi and @octokit/graphql-schema,
// and returns what is wrong with each. It runs in this package's folder.
func CheckContract(exchanges []Exchange) ([][]string, error) {
	input, err := json.Marshal(exchanges)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	command := exec.Command("node", "testdata/check-contract.mjs")
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("check the contract (`npm run pretest` installs the descriptions): %w\n%s", err, &stderr)
	}
	var faults [][]string
	return faults, json.Unmarshal(output, &faults)
}
