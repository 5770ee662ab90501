package cli

var checkCommands []*command
