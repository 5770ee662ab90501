package events

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/story"
)

func TestNoSequenceOfOutcomesStrandsAnEventOrDeliversItTwice(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p, random := open(t, story.HandedOff), rand.New(rand.NewPCG(seed, 0))
			p.adapter(`[ "$ANSWER" = succeeded ] && echo "$id" >>../delivered; printf '{"event_id":"%s","status":"%s"}' "$id" "$ANSWER"`)
			p.Write("../delivered", "")
			for step := range 20 {
				p.clock(fmt.Sprintf("10:%02d:00", step))
				switch random.IntN(6) {
				case 0:
					p.Write(story.SpecFile, fmt.Sprintln("# Draft", random.IntN(3)))
					p.Must(approve...)
				case 1:
					p.Run("lifecycle", "retry", spec)
				case 2:
					p.Run("lifecycle", "skip", spec, fmt.Sprint(1+random.IntN(5)))
				default:
					story.SetEnv(p.Project, "ANSWER", []string{"succeeded", "retryable", "reconciling", "terminal", "nonsense"}[random.IntN(5)])
					p.Must(drain...)
				}
			}
			story.SetEnv(p.Project, "ANSWER", "succeeded")
			p.Run("lifecycle", "retry", spec)
			p.Must(drain...)
			status := p.Must("lifecycle", "status", spec)
			p.want(status, "undelivered", "0")
			var succeeded []string
			for _, event := range status.Children("events") {
				if event.Text("status") == "succeeded" {
					succeeded = append(succeeded, event.Text("event_id"))
				}
			}
			p.equal(slices.Sorted(strings.FieldsSeq(p.Read("../delivered"))), slices.Sorted(slices.Values(succeeded)))
		})
	}
}
