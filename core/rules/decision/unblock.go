package decision

// Unblock asks whether a blocked task or phase may go on.
func Unblock(subject, reason string) Decision {
	question := subject + " is BLOCKED"
	if reason != "" {
		question += " (" + reason + ")"
	}
	return Decision{"unblock", question + ". Is that resolved?"}
}
