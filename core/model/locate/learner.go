package locate

import (
	"slices"

	"pocketto/core/model/read"
)

// handover is the grant of a user who lets agents implement although Education is on.
const handover = "education"

// Learning reports whether the learner implements. A profile that cannot be read is never "off".
func (s *Site) Learning() (learning bool, unreadable error) {
	on, err := read.EducationOn(s.W, s.Home)
	return (on || err != nil) && !slices.Contains(s.W.Grants, handover), err
}

// ByLearner reports whether work is certainly the learner's, whose failures cost no fix round.
func (s *Site) ByLearner() bool {
	learning, unreadable := s.Learning()
	return learning && unreadable == nil
}
