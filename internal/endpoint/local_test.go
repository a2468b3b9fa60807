package endpoint_test

import (
	"testing"

	"loregraph/internal/endpoint"
)

func TestOnlyThisMachinesAddressesAreLocal(t *testing.T) {
	for address, want := range map[string]bool{
		"http://localhost:8080/v1": true, "http://127.0.0.1:11434": true, "http://[::1]:11434": true, "http://0.0.0.0:11434": true,
		"https://example.com/v1": false, "http://192.0.2.7:11434": false, "http://localhost.example.com": false, "http://localhost@example.com": false,
	} {
		e, err := endpoint.New("ADDRESS", address, "")
		if err != nil || e.IsLocal() != want {
			t.Errorf("%s: want %v; error %v", address, want, err)
		}
	}
}
