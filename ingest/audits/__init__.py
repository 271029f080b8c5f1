"""The life cycle of a blind check by several people, which audits of the split and of the judge share."""
