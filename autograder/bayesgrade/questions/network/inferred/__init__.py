"""Network marking that needs inference. It may import bayesref, and stays out of the kit."""
