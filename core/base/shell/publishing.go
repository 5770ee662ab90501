package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var errPublishes = errors.New("it commits or publishes in a place where that cannot be left out")

// publishes reports a command that records work or sends it somewhere.
func (c *Command) publishes() bool {
	if git, isGit := c.Git(); isGit {
		listsTags := len(Operands(git.Args)) == 0 || c.hasArg("-l --list --contains --points-at --merged -v --verify")
		return among(git.Subcommand, "add stage commit push") || git.Subcommand == "tag" && !listsTags
	}
	operands := append(Operands(c.Args()), "", "")
	switch c.Program() {
	case "npm", "pnpm", "yarn", "bun", "cargo", "poetry", "uv":
		return operands[0] == "publish" && !c.hasArg("--dry-run")
	case "docker", "podman", "gem":
		return operands[0] == "push"
	case "gh":
		return among(operands[0], "pr release") && among(operands[1], "create merge")
	}
	return false
}

func (c *Command) onlyPublishes() bool {
	return !slices.ContainsFunc(c.started(), func(started *Command) bool { return !started.publishes() })
}

// unwanted lists the commands that publish. A test may commit in a repository that it has made itself.
func (s *script) unwanted() []*Command {
	var found []*Command
	ownRepository := false
	for _, command := range s.commands {
		for _, started := range command.started() {
			git, isGit := started.Git()
			ownRepository = ownRepository || among(git.Subcommand, "init clone")
			staysInTest := isGit && ownRepository && git.Dir != "" && git.Subcommand != "push"
			if started.publishes() && !staysInTest {
				found = append(found, command)
			}
		}
	}
	return found
}

// WithoutPublishing takes the commands that commit, push or publish out of a test command, and
// keeps all that comes before and after them. With an error, nothing of the text may run.
func WithoutPublishing(text string) (kept string, removed []string, err error) {
	s, err := readScript(text)
	if err != nil {
		return text, nil, err
	}
	p := &pruner{script: s, unwanted: s.unwanted()}
	if p.unwanted == nil {
		return text, nil, nil
	}
	p.trimEnd()
	each(s.statements, p.prune)
	kept = strings.TrimSpace(s.edited())
	if rest, err := readScript(kept); err != nil || rest.unwanted() != nil {
		return text, nil, errPublishes
	}
	return kept, p.removed, nil
}

type pruner struct {
	*script
	unwanted []*Command
	removed  []string
}

func (p *pruner) isUnwanted(statement *syntax.Stmt) bool {
	calls := p.calls(statement)
	isWanted := func(c *Command) bool { return !slices.Contains(p.unwanted, c) || !c.onlyPublishes() }
	return len(calls) > 0 && !slices.ContainsFunc(calls, isWanted)
}

// vanishes reports a statement of which nothing need be left.
func (p *pruner) vanishes(statement *syntax.Stmt) bool {
	if chain, isChain := statement.Cmd.(*syntax.BinaryCmd); isChain {
		return p.vanishes(chain.Y) && p.vanishes(chain.X)
	}
	return p.isUnwanted(statement) && !hasDocument(statement)
}

func hasDocument(statement *syntax.Stmt) bool {
	return slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil })
}

// trimEnd drops the closing statements whole, so that the last test gives the status.
func (p *pruner) trimEnd() {
	count := len(p.statements)
	for count > 0 && p.vanishes(p.statements[count-1]) {
		count--
	}
	if count == len(p.statements) {
		return
	}
	from := startOf(p.statements[count])
	p.replace(len(strings.TrimRight(p.text[:from], "; \t")), len(p.text), "")
}

func (p *pruner) prune(statement *syntax.Stmt) {
	start, end := extent(statement)
	chain, isChain := statement.Cmd.(*syntax.BinaryCmd)
	switch {
	case isChain && !isPipe(chain) && p.vanishes(chain.Y) && !holds(chain.X, hasDocument):
		_, leftEnd := extent(chain.X)
		p.replace(leftEnd, end, "")
	case isChain && chain.Op == syntax.OrStmt && p.vanishes(chain.X) && p.works(chain.Y):
		// A ":" in its place would keep the right side from running.
		p.replace(startOf(chain.X), startOf(chain.Y), "")
	case p.isUnwanted(statement):
		p.removed = append(p.removed, p.text[start:end])
		p.replace(startOf(statement.Cmd), endOf(statement.Cmd), ":")
	case p.inner(statement) != nil:
		p.rewriteInner(p.inner(statement), func(inner string) string {
			kept, removed, _ := WithoutPublishing(inner)
			p.removed = append(p.removed, removed...)
			return kept
		})
	}
}
