"""What a trained model has learned, as expected changes of its score."""
