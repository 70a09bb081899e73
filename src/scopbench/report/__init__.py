"""The report, and the leaderboard for a paper."""
