"""Results as frames and folders, with what made them."""
