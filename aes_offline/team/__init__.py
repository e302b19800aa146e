"""Rating as a team, on machines that share nothing but files."""
