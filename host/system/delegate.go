package system

import (
	"fmt"
	"io/fs"
	"strings"
	"time"
)

var errGH = fmt.Errorf("only the Enterprise module may start gh: %w", fs.ErrPermission)

func isGH(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return name == "gh" || name == "gh.exe"
}

func (c *Call) delegate(args arguments) ([]string, error) {
	if c.options.Delegate == nil {
		return nil, fs.ErrNotExist
	}
	outcome, result, err := c.options.Delegate(args[0], time.Duration(args.number(1))*time.Millisecond, args[2:])
	if c.ctx.Err() != nil {
		return nil, errAborted
	}
	return []string{outcome, number(int64(result.Status)), result.Stdout, result.Stderr}, err
}
