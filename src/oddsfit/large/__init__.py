"""Tables in several files, or too large for memory. `files` is light; the rest loads on demand."""
