// Package cli turns a request into a command and its result into output.
package cli

// Serve handles one request.
func Serve(host func(...string) []string, request []string) {
	host("finish", "1", "", "Error: no commands yet\n")
}
