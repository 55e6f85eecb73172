"""Starting and ending workers: by a fork server on Linux, and as new processes elsewhere."""
