"""From transcripts, coding sheets and counts files to distributions of events."""
