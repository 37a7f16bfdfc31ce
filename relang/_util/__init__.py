"""Arrays, compilation, progress, files and sharding: nothing about language."""
