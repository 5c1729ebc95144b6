"""Decides from a trace which faults exist: a witness, a proof, or neither."""
