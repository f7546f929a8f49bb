package traces

import (
	"flag"
	"os"
	"testing"
)

// The property tests are seeded; -rapid.seed explores further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
