"""The class group that acts in CSIDH: its forms, its relations and the reach of a key space."""
