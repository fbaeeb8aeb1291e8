"""What a phenomenon, a rule, a filter and a setting are, and how users' own are found and read."""
