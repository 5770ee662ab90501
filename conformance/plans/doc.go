// Package plans tests `structure` and the `log` commands in process, on real
// files and real git: how plans are read, how they are laid out, and the gates.
//
// The property tests are seeded. To search further:
//
//	go test ./conformance/plans -run Property -rapid.seed 7 -rapid.checks 500
package plans
