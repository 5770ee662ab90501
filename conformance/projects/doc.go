// Package projects tests the commands that set a project up, and holds the
// skills to the command table, on the core in the test's own process.
package projects
