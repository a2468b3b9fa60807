package engine

import "loregraph/internal/exporter"

// Export writes the memory out in another format.
var Export = operation(Traits{Name: "export", Operator: true, NeedsFiles: true}, (*call).export)

// ExportRequest names a file or a folder by its absolute path.
type ExportRequest struct {
	Path   string `json:"path" arg:"path"`
	Format string `json:"format"`
	Force  bool   `json:"force"`
}

func (c *call) export(req ExportRequest) (exporter.Result, error) {
	format, err := exporter.Choose(req.Format, req.Path)
	if err != nil {
		return exporter.Result{}, err
	}
	c.progress("Exporting", 0, 0)
	return format.Write(c.ctx, c.memory, req.Path, req.Force)
}
