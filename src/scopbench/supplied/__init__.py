"""Methods that users bring as files. These know a sequence by its id, and not by its residues."""
