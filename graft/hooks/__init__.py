"""The face that agent hosts call on their own events."""
