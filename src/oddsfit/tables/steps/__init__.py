"""What is learned from training rows, as plain data, and its replay on any rows."""
