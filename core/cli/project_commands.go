package cli

var projectCommands []*command
