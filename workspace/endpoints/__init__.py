"""Model endpoints, consent to what a job sends them, its cap, and the replies that it paid for."""
