"""How `borrow` blends the texts' counts into one model."""
