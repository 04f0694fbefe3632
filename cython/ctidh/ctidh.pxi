# The action of CTIDH.
