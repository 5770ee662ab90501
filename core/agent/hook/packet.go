package hook

import (
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/shell"
	"pocketto/core/base/world"
	"pocketto/core/command/packet"
	"pocketto/core/rules/step"
)

// Claude Code cuts a command's output to a preview at about 30,000 characters. It never cuts a prompt.
const longOutput = 20_000

// withWholePacket adds a long packet to the prompt of a subagent that was told to print it.
func withWholePacket(w *world.World, input *jsondoc.Object) *jsondoc.Object {
	prompt := input.Text("prompt")
	planDir, subject, role := packetCommand(prompt)
	if planDir == "" {
		return nil
	}
	// The subagent meets a refusal when it runs the command itself.
	report, err := packet.Build(w, planDir, subject, step.Role(role))
	if err != nil {
		return nil
	}
	text := report.Prompt
	if len(text) < longOutput || strings.Contains(prompt, text) {
		return nil
	}
	prompt += "\n\nDo not run the `packet` command: your shell would cut its output short. " +
		"Here is all of it.\n\n" + text
	return input.Set("prompt", prompt)
}

// packetCommand finds the first `packet` command in prose.
func packetCommand(prompt string) (planDir, subject, role string) {
	for span := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return r == '`' || r == '\n' }) {
		words := strings.Fields(span)
		if commands, err := shell.Commands(span); err == nil && len(commands) > 0 {
			words = commands[len(commands)-1].Words
		}
		for at := 1; at+2 < len(words); at++ {
			program := shell.ProgramName(strings.Trim(words[at-1], `"'`))
			if words[at] == "packet" && (program == "pocketto" || program == "cli.js") {
				return packetArguments(words[at+1:])
			}
		}
	}
	return "", "", ""
}

func packetArguments(words []string) (planDir, subject, role string) {
	var args []string
	for _, word := range words {
		word = strings.TrimRight(word, `.,;"`)
		if value, joined := strings.CutPrefix(word, "--role="); joined {
			role = value
		} else {
			args = append(args, word)
		}
	}
	if at := slices.Index(args, "--role"); at >= 0 && at+1 < len(args) {
		role = args[at+1]
		args = slices.Delete(args, at, at+2)
	}
	if len(args) < 2 {
		return "", "", ""
	}
	return args[0], args[1], role
}
