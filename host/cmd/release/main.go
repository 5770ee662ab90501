// Release builds the command line for each system, with checksums.
//
// Usage, from the project's root:
//
//	go run ./host/cmd/release [-o dist]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"pocketto/core/api"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "dist", "the folder to write to")
	flag.Parse()
	var sums []byte
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, architecture := range []string{"amd64", "arm64"} {
			name, sum, err := build(*dir, system, architecture)
			if err != nil {
				log.Fatalf("release: build %s: %v", name, err)
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sum, name)
		}
	}
	if err := os.WriteFile(filepath.Join(*dir, "SHA256SUMS"), sums, 0o666); err != nil {
		log.Fatal("release: ", err)
	}
	fmt.Printf("%s", sums)
}

func build(dir, system, architecture string) (name string, sum [sha256.Size]byte, err error) {
	name = "pocketto-" + api.Version + "-" + system + "-" + architecture
	if system == "windows" {
		name += ".exe"
	}
	file := filepath.Join(dir, name)
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=",
		"-o", file, "./host/cmd/pocketto")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0"), os.Stderr
	if err := cmd.Run(); err != nil {
		return name, sum, err
	}
	binary, err := os.ReadFile(file)
	return name, sha256.Sum256(binary), err
}
