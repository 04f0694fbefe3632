"""The stored known-answer vectors and their schema. No logic lives here."""
