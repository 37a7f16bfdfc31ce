"""Which texts and words `borrow` uses."""
