"""Agreement and consensus of the submitted sorts of an iteration."""
