package workflow

import (
	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/jsondoc"
	"pocketto/core/layout"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// RestoreRecords brings back the lost records of a plan's folder and its spec's, or of a spec's alone.
func RestoreRecords(w *world.World, dir string) (*diag.Report, error) {
	if vanished := state.VanishedPlan(w, w.Dir); vanished != nil && world.Parent(vanished.File) == w.Abs(dir) {
		if err := w.MakeDir(w.Abs(dir), world.SharedDir); err != nil {
			return nil, err
		}
	}
	return withLock(w, dir, func(site *state.Site, folder *store.Folder) (*diag.Report, error) {
		log, _ := execlog.Read(w, site.Dir)
		if lost := site.LostLog(); lost != nil {
			log = execlog.Parse(lost.Content)
		}
		snapshot, err := site.Load(log)
		if err != nil {
			return nil, err
		}
		records := snapshot.LostRecords()
		if err := (&locked{snapshot, folder}).bringBack(records); err != nil {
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
func regenerateLayout(site *state.Site, folder *store.Folder, log *execlog.Log) error {
	index, err := site.W.Stat(site.Path(layout.IndexFile))
	if err != nil || index.Exists() || log == nil || len(log.Tasks) == 0 || log.Tasks[0].Text("file") == "" {
		return err
	}
	file, err := site.SourcePlan(nil)
	if file == "" {
		return err
	}
	source, err := state.ReadPlan(site.W, file)
	if err != nil {
		return err
	}
	run, err := prepareStructure(site, source, StructureOptions{})
	if err != nil {
		return err
	}
	return run.apply(folder)
}

func (p *locked) bringBack(records []*state.Lost) error {
	for _, record := range records {
		if err := p.bringBackOne(record); err != nil {
			return err
		}
	}
	return nil
}

func (p *locked) bringBackOne(record *state.Lost) error {
	if record.Dir == p.Dir {
		return p.folder.Write(record.File, record.Content)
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
