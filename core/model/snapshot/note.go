package snapshot

import "pocketto/core/base/jsondoc"

// Note is what we remember of a worktree, in git's own folder.
type Note struct {
	Plan  string `json:"plan"`  // its folder, from the top of the repository
	Ready bool   `json:"ready"` // set-up is done

	// What set-up left there. Made is "<fingerprint> <path>" for each file and folder,
	// ignored or not. Provided is a stamp for each file that git shows as uncommitted.
	Made     []string          `json:"made,omitempty"`
	Provided map[string]string `json:"provided,omitempty"`

	Merging  string    `json:"merging,omitempty"` // the tip of a merge that was begun
	Conflict Conflict  `json:"conflict,omitempty"`
	Rejected Rejection `json:"rejected,omitempty"`
}

// Conflict is the last merge that conflicted.
type Conflict struct {
	Tip   string   `json:"tip"`
	Files []string `json:"files"`
}

// Rejection is the last merge, of Tip into Head, that git or a hook turned down.
type Rejection struct {
	Tip    string `json:"tip"`
	Head   string `json:"head"`
	Reason string `json:"reason"`
}

// DecodeNote leaves empty whatever is missing or misshapen.
func DecodeNote(stored *jsondoc.Object) Note {
	conflict, rejected := stored.Child("conflict"), stored.Child("rejected")
	note := Note{
		Plan:     stored.Text("plan"),
		Ready:    stored.Bool("ready"),
		Made:     stored.Texts("made"),
		Provided: map[string]string{},
		Merging:  stored.Text("merging"),
		Rejected: Rejection{Tip: rejected.Text("tip"), Head: rejected.Text("head"), Reason: rejected.Text("reason")},
	}
	if conflict != nil {
		note.Conflict = Conflict{Tip: conflict.Text("tip"), Files: conflict.Texts("files")}
	}
	if provided := stored.Child("provided"); provided != nil {
		for _, file := range provided.Members {
			note.Provided[file.Key], _ = file.Value.(string)
		}
	}
	return note
}

// Encode is the note's file.
func (n Note) Encode() string { return jsondoc.Pretty(jsondoc.From(n)) }
