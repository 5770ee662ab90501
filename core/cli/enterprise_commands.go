package cli

var enterpriseCommands []*command
