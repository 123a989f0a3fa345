"""Builds the manual and the reference into a site, with Doxygen."""
