"""The methods, one to a module. Each is a scikit-learn classifier of lists of sequences."""
