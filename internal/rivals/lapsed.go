package rivals

import "slices"

// isVoid reports a pair whose newer side has lapsed, and so replaces nothing that still holds.
func (s *finding) isVoid(p Pair) bool {
	return p.Newer.Passage.HasLapsed(s.Now) && !p.Older.Passage.HasLapsed(s.Now)
}

// void returns the pairs that would be conflicts but for that.
func (s *finding) void() []Pair {
	return slices.DeleteFunc(passing(s.Weighed), func(p Pair) bool { return !s.isVoid(p) })
}

// prefer puts the side of a void pair that still holds before the other, and claims nothing.
func (s *finding) prefer(void Pair) {
	if void.Newer, void.Older = void.Older, void.Newer; s.Answer != nil {
		s.Promotions = append(s.Promotions, void)
	}
}
