"""The methods report of a release, from the project's own records."""
