# Radical isogenies.
