package journal

// SupersededBy lists the ids of the events whose place an event took.
func (j *Journal) SupersededBy(event *Event) []string {
	var ids []string
	for _, earlier := range j.Events {
		if earlier.Delivery().Text("superseded_by") == event.ID() {
			ids = append(ids, earlier.ID())
		}
	}
	return ids
}
