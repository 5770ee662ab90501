// Package shell is the one place that reads shell text.
package shell
