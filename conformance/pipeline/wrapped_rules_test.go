package pipeline

import "testing"

func TestARuleIsFoundAfterPrettierJoinsItsLines(t *testing.T) {
	program := installedFormatter(t, prettierProgram)
	f := drafted(t, nil, Task{})
	f.Write(draftSpec, f.Read(draftSpec)+"\nRule: Numbers\n✓ Given two, When added, Then four\n\n"+
		"Rule: Zebras\nGiven one, When seen, Then striped\n")
	f.Write(draftPlan, f.Read(draftPlan)+"\nThis covers Numbers.\n")
	if output, green := f.format(program, "--no-config", "--prose-wrap", "always", "--write", draftSpec); !green {
		t.Fatal(output)
	}
	f.has(f.Read(draftSpec), "Rule: Numbers ✓ Given")
	report := f.text("check")
	f.has(report, "zebras")
	f.lacks(report, "numbers")
}
