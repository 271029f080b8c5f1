"""The files of a release. The same release always gives the same bytes."""
