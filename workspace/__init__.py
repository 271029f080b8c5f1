"""Projects, people and their roles, jobs and the audit trail."""
