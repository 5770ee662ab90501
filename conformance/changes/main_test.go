package changes

import (
	"testing"

	"pocketto/conformance/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, testbed.Settings{Checks: 25, ShortOneIn: 8}) }
