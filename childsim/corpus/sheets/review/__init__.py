"""What lies behind the review page: dealing rows, and keeping the answers."""
