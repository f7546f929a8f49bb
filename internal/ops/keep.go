package ops

func keepOps() []Op { return nil }
