"""Plain data that fits and analyses hand up to the floors that show and store it."""
