"""What the user asked for, checked and planned."""
