package records

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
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

// Restore brings back the lost records of a plan's folder and its spec's, or of a spec's alone.
func Restore(w *world.World, dir string) (*diag.Report, error) {
	if vanished := locate.VanishedPlan(w, w.Dir); vanished != nil && world.Parent(vanished.File) == w.Abs(dir) {
		if err := w.MakeDir(w.Abs(dir), world.SharedDir); err != nil {
			return nil, err
		}
	}
	return change.Folder(w, dir, func(site *locate.Site, folder *store.Folder) (*diag.Report, error) {
		log, _ := read.Log(w, site.Dir)
		if lost := site.LostLog(); lost != nil {
			log = execlog.Parse(lost.Content)
		}
		snapshot, err := load.WithLog(site, log)
		if err != nil {
			return nil, err
		}
		records := snapshot.LostRecords()
		if err := bringBack((&change.Locked{Plan: snapshot, Folder: folder}), records); err != nil {
			return nil, err
		}
		// A copy that could not be read looks like none.
		if lost := site.LostLog(); lost != nil {
			return nil, diag.Fail("RECORD_VANISHED", "the log's copy could not be read").In(lost.Path()).Remedy("repeat the command")
		}
		if err := regenerateLayout(site, folder, log); err != nil {
			return nil, err
		}
		report := &diag.Report{Data: jsondoc.New("dir", site.Typed, "restored", []any{})}
		for _, record := range records {
			report.Data.Append("restored", site.Stored(record.Path()))
			report.Text.Line("Restored %s", w.Show(record.Path()))
		}
		if records == nil {
			report.Text.Line("No record is lost.")
		}
		return report, nil
	})
}

// regenerateLayout makes the task files again, if the log names some and they went with it.
func regenerateLayout(site *locate.Site, folder *store.Folder, log *execlog.Log) error {
	index, err := site.W.Stat(site.Path(layout.IndexFile))
	if err != nil || index.Exists() || log == nil || len(log.Tasks) == 0 || log.Tasks[0].Text("file") == "" {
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
	run, err := structure.PrepareStructure(site, source, structure.Options{})
	if err != nil {
		return err
	}
	return run.Apply(folder)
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
