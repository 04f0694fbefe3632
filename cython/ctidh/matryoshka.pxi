# Differential addition chains and Matryoshka isogenies.
