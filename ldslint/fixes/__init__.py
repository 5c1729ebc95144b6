"""Proposes edits for findings, and offers those that a second analysis bears out."""

FIXABLE = (
    "bank-conflict",
    "data-race",
    "lockstep-assumption",
    "missing-barrier",
    "vector-rmw-race",
    "wrong-fence",
)
