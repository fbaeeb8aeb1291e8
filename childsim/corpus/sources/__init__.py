"""From whatever a user names as a corpus to the distributions that a simulation runs on."""
