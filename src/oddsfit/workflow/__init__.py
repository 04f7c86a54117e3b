"""From options to steps, a Problem and a fit."""
