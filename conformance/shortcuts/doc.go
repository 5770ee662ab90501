// Package shortcuts is a catalogue of what a hurried implementer or coordinator does to get a plan
// closed, written by a model. Each entry is played on a tiny project with real git and a real test
// runner, before an auditor who never finds anything, and names what must stop it.
//
// To add one, add a row to the list that fits. One that closes its plan is a fault of the product
// or, if no rule could see it, a row of unseen_test.go and of docs/proof.md.
package shortcuts
