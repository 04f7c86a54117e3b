"""The numbers of a report. Each is a summary of many rows: no record here holds one of them."""
