package pipeline

import (
	"testing"

	"pocketto/conformance/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, testbed.Settings{Checks: 12, ShortOneIn: 10}) }
