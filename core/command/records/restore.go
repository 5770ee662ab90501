package records

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/command/structure"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Restored is the result of `records restore`.
type Restored struct {
	diag.Outcome
	Dir   string   `json:"dir"`
	Files []string `json:"restored"` // as stored

	shown []string // the same, as the caller would type them
}

// Print gives the text.
func (r *Restored) Print(text *diag.Text) {
	for _, file := range r.shown {
		text.Line("Restored %s", file)
	}
	if len(r.Files) == 0 {
		text.Line("No record is lost.")
	}
}

// Restore brings back the lost records of a plan's folder and its spec's, or of a spec's alone.
func Restore(w *world.World, dir string) (*Restored, error) {
	if vanished := locate.VanishedPlan(w, w.Dir); vanished != nil && world.Parent(vanished.File) == w.Abs(dir) {
		if err := w.MakeDir(w.Abs(dir), world.SharedDir); err != nil {
			return nil, err
		}
	}
	return change.Folder(w, dir, func(site *locate.Site, folder *store.Folder) (*Restored, error) {
		log, _ := read.Log(w, site.Dir)
		if lost := site.LostLog(); lost != nil {
			log = execlog.Parse(lost.Content)
		}
		plan, err := load.WithLog(site, log)
		if err != nil {
			return nil, err
		}
		records := plan.LostRecords()
		if err := bringBack(&change.Locked{Plan: plan, Folder: folder}, records); err != nil {
			return nil, err
		}
		// A copy that could not be read looks like none.
		if lost := site.LostLog(); lost != nil {
			return nil, diag.Fail("RECORD_VANISHED", "the log's copy could not be read").
				In(lost.Path()).
				Remedy("repeat the command")
		}
		if err := regenerateLayout(site, folder, log); err != nil {
			return nil, err
		}
		result := &Restored{Dir: site.Typed}
		for _, record := range records {
			result.Files = append(result.Files, site.Stored(record.Path()))
			result.shown = append(result.shown, w.Show(record.Path()))
		}
		return result, nil
	})
}

// regenerateLayout makes the task files again, if the log names some and they went with it.
func regenerateLayout(site *locate.Site, folder *store.Folder, log *execlog.Log) error {
	index, err := site.W.Stat(site.Path(layout.IndexFile))
	namesTaskFiles := log != nil && len(log.Tasks) > 0 && log.Tasks[0].PacketFile() != ""
	if err != nil || index.Exists() || !namesTaskFiles {
		return err
	}
	file, err := site.SourcePlan(nil)
	if file == "" {
		return err
	}
	source, err := locate.ReadPlan(site.W, file)
	if err != nil {
		return err
	}
	prepared, err := structure.Prepare(site, source, structure.Options{})
	if err != nil {
		return err
	}
	return prepared.Apply(folder)
}

func bringBack(p *change.Locked, records []*locate.Lost) error {
	for _, record := range records {
		if err := bringBackOne(p, record); err != nil {
			return err
		}
	}
	return nil
}

func bringBackOne(p *change.Locked, record *locate.Lost) error {
	if record.Dir == p.Dir {
		return p.Folder.Write(record.File, record.Content)
	}
	if err := p.W.MakeDir(record.Dir, world.SharedDir); err != nil {
		return err
	}
	spec, err := store.SpecGuard.Lock(p.W, record.Dir)
	if err != nil {
		return err
	}
	defer spec.Unlock()
	return spec.Write(record.File, record.Content)
}
