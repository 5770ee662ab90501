package cli

var agentCommands []*command
