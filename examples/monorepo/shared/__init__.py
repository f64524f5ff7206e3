"""Code that every script may import."""
