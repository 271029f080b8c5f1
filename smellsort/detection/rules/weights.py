"""How much each signal counts, in log-odds. `python -m benchmarks.rules --weights` fits them."""

# The rules that give doubts only have too few cases each, so they share one regression.
CHECKS = "checks"

FITTED = {
    "repetitive_response": {
        "bias": -4.13,
        "same_code": 3.66,
        "same_text": 1.42,
        "new_words": -1.12,
        "gets_no_further": 1.43,
        "let_down": 1.88,
        "same_failure": 2.48,
        "asked_again": 1.03,
    },
    "incomplete_instruction": {
        "bias": -3.62,
        "reply_asks": 2.56,
        "no_request": 0.74,
        "reply_describes": 2.38,
        "points_at_nothing": 1.71,
        "breaks_off": 2.67,
        "error_without_code": 1.88,
        "bare_failure": 2.17,
        "pastes_next": 0.31,
        "first_turn": 1.88,
    },
    CHECKS: {
        "bias": -0.99,
        "line_returns": -0.52,
        "lost_definition": -0.3,
        "call_does_not_fit": 0.32,
        "against_instruction": 0.49,
    },
}
