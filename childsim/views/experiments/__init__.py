"""Each kind of experiment has a file of words and one of figures, which the others choose among."""
