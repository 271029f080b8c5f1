"""The owner's view of a project's people: roles, languages, invitations and reset links."""
