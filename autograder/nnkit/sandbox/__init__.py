"""Running a stranger's code: the wire, the server, and watching a child."""
