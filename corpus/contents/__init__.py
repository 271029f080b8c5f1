"""What a release holds: its options, its records, and how much of them each edition discloses."""
