"""What coders of English share."""
