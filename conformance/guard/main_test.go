package guard

import (
	"testing"

	"pocketto/conformance/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, testbed.Settings{Checks: 200, ShortOneIn: 3}) }
