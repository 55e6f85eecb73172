"""The files of learning management systems: downloads, rosters and gradebooks."""
