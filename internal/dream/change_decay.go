package dream

import (
	"context"

	"loregraph/internal/fault"
)

// ChangeDecay is SetDecay, but fails if it would overwrite a value that is no longer the one that was seen.
func (d *Dreamer) ChangeDecay(ctx context.Context, seen Decay, rates map[string]float64, coldBelow *float64) error {
	return d.changeSettings(ctx, func(s *settings) error {
		next, err := s.Decay.with(rates, coldBelow)
		if err != nil {
			return err
		}
		overwrites := func(was, is, wanted float64) bool { return wanted != is && is != was }
		clash := overwrites(seen.ColdBelow, s.Decay.ColdBelow, next.ColdBelow)
		for kind, rate := range s.Decay.Rates {
			clash = clash || overwrites(seen.Rates[kind], rate, next.Rates[kind])
		}
		if clash {
			return fault.New(fault.Conflict, "one of these values was changed elsewhere meanwhile, and nothing was saved")
		}
		s.Decay = next
		return nil
	})
}
