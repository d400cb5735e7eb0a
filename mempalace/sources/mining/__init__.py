"""Cuts files into pieces for `mempalace mine`, a module for each kind of file."""
