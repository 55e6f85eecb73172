from bayesgrade.cli import script

raise SystemExit(script())
