"""Where Newton's method gets its second derivatives. `choice` picks the source."""
