package execlog

// proofKey marks what was finished under the rules of proof. Work from earlier releases lacks it, and stays valid.
const proofKey = "proof"

// proofRules is the generation of those rules.
const proofRules = 1

// Proven reports a task that had to prove its work.
func (t *Task) Proven() bool { return t.Has(proofKey) }

// Proven reports a phase that had to be green as merged.
func (p *Phase) Proven() bool { return p.Has(proofKey) }

// Proven reports a correction that had to be tested.
func (c *Correction) Proven() bool { return c.Has(proofKey) }
