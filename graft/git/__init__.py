"""The only layer that runs git or opens a repository with a library."""
