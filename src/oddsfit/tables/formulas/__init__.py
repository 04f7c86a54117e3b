"""From the text of a formula to what the model is asked to contain."""
