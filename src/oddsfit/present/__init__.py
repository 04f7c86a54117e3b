"""Summary text, plots and the HTML report, from plain result records."""
