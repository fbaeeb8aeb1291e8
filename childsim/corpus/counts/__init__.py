"""From coded words to counts, with their intervals, breakdowns and notes."""
