//go:build !linux

package testbed

func memoryFolder() string { return "" }
