"""The manual of `unused-suppression`. Its notes come from `app/suppression.py`."""

from ldslint.rules.rule import Rule

RULE = Rule(
    name="unused-suppression",
    severity="note",
    summary="a directive silences nothing",
    manual="""\
An `ldslint: ignore[...]` comment names a rule that finds nothing there, or a directive such as
`local-size` stands where it belongs to no kernel. A stale comment would hide the next real fault
on its line.

```c
tile[lid] = in[gid];
barrier(CLK_LOCAL_MEM_FENCE);
out[gid] = tile[63 - lid];  // ldslint: ignore[missing-barrier]
```

## What to do

Remove the comment, or the rule's name from its list.

No note is given where another run could need the comment: in a header, under `#if`, for a rule
that is not selected, or when part of the file was not analyzed.
""",
)
