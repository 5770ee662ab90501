// Package guard tests which tool calls of an agent the core lets through.
package guard
