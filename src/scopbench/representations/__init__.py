"""What can be known of sequences without labels, and so serves every task."""
