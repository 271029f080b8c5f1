"""The board on which a person sorts, and which experts share when they reconcile."""
