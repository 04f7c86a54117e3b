"""The shell: parse options, call, print."""
