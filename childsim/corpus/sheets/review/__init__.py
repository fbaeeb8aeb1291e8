"""What lies behind the review page: which row is next, and keeping the answers."""
