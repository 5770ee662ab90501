package mode

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// Values are the settings as a result shows them. One that is not set is null.
type Values struct {
	Enterprise      bool   `json:"enterprise"`
	BranchStrategy  string `json:"branch_strategy" empty:"null"`
	CreatePR        *bool  `json:"create_pr"`
	RequireApproval *bool  `json:"require_approval"`

	written map[string]string
}

func (s Settings) shown() Values {
	flag := func(key string) *bool {
		if s.values[key] == "" {
			return nil
		}
		on := s.values[key] == "true"
		return &on
	}
	return Values{s.enabled(), s.values[strategyKey], flag(createPRKey), flag(approvalKey), s.values}
}

// Print gives a line to each setting that is written.
func (v *Values) Print(text *diag.Text) {
	for _, key := range Keys {
		if value := v.written[key]; value != "" {
			text.Line("%s: %s", key, value)
		}
	}
}

// Mode is the result of `mode`.
type Mode struct {
	diag.Outcome
	Values
	Source string `json:"source" empty:"null"`
}

// Print gives the settings.
func (m *Mode) Print(text *diag.Text) {
	m.Values.Print(text)
	if m.Source == "" {
		text.Line("enterprise: false")
	}
}

// Show reports a folder's settings.
func Show(w *world.World, typed string) (*Mode, error) {
	dir, err := findDir(w, typed)
	if err != nil {
		return nil, err
	}
	result := &Mode{}
	s, err := Read(w, dir, &result.Warnings)
	if err != nil {
		return nil, err
	}
	result.Values = s.shown()
	if result.Enterprise && result.RequireApproval == nil {
		result.RequireApproval = new(bool)
	}
	if s.source != nil {
		result.Source, _ = world.Rel(dir, s.source.Path)
	}
	return result, nil
}
