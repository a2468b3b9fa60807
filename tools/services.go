package tools

import (
	"time"

	"loregraph/internal/community"
	"loregraph/internal/dream"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/memory"
	"loregraph/internal/usage"
)

var (
	usageService = memory.NewService(usage.Start)
	modelService = memory.NewService(meaning.Start)
	atlasService = memory.NewService(func(scope *memory.Scope) (*community.Finder, error) { return community.NewFinder(scope.Memory), nil })
	dreamService = memory.NewService(func(scope *memory.Scope) (*dream.Dreamer, error) {
		use, err := usageService.Of(scope.Memory)
		if err != nil {
			return nil, err
		}
		d, err := dream.Start(scope, use, scope.Update)
		if err == nil {
			d.Wake()
		}
		return d, err
	})
)

func (e *env) communities() (*community.Partition, error) {
	s, err := atlasService.Of(e.memory)
	if err != nil {
		return nil, err
	}
	return s.Communities(e.ctx)
}

func withModels[T any](m *memory.Memory, work func(*meaning.Chooser) (T, error)) (result T, err error) {
	models, err := modelService.Of(m)
	if err != nil {
		return result, err
	}
	return work(models)
}

// attend keeps upkeep alive across a purge or a restore, which ends every service.
func attend(m *memory.Memory) {
	for m.Read(func(*memory.State) error { return nil }) == nil {
		_, _ = dreamService.Of(m) // the next round tries again
		time.Sleep(time.Second)
	}
}
