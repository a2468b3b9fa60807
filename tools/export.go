package tools

import (
	"loregraph/internal/exporter"
)

func init() { register(plain(Tool{Name: "export", set: operatorSet}, exportMemory)) }

type exportInput struct {
	Path   string `json:"path" arg:"required"`
	Format string `json:"format"`
	Force  bool   `json:"force"`
}

func exportMemory(e *env, in exportInput) (exporter.Result, error) {
	format, err := exporter.Choose(in.Format, in.Path)
	if err != nil {
		return exporter.Result{}, err
	}
	e.progress("Exporting", 0, 0)
	return format.Write(e.ctx, e.memory, in.Path, in.Force)
}
