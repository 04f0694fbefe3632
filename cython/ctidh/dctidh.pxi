# The action and the seeds of dCTIDH.
