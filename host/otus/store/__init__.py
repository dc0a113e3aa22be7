"""What Otus keeps on disk."""
