package checkout

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// Config is what a project declares in .pocket/config.json.
type Config struct {
	File   string
	Test   string // the command that runs the project's suite
	Serial bool   // its tests run one at a time
}

// ReadConfig reads it; a project need not have one.
func ReadConfig(s *locate.Site) (Config, error) {
	const code, form = "CONFIG_INVALID", `write {"test": "npm test", "serial": true}; either may be left out`
	config := Config{File: world.Join(s.Home, ".pocket/config.json")}
	document, err := store.ReadJSON(s.W, config.File, code, form)
	if document == nil {
		return config, err
	}
	config.Test, config.Serial = strings.TrimSpace(document.Text("test")), document.Bool("serial")
	for _, member := range document.Members {
		var problem string
		switch _, isFlag := member.Value.(bool); {
		case member.Key != "test" && member.Key != "serial":
			problem = diag.Quoted(member.Key) + " is not a setting"
		case member.Key == "test" && config.Test == "":
			problem = `"test" must be a command, as a string`
		case member.Key == "serial" && !isFlag:
			problem = `"serial" must be true or false`
		default:
			continue
		}
		return config, diag.Fail(code, "%s", problem).At(document.Where(document.Object, member.Key)).Remedy(form)
	}
	return config, nil
}
