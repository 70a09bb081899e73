"""Homologs from an unlabelled database: finding them, and choosing among them."""
