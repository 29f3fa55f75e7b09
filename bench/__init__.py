"""Measures Firn beside its peers. Run it with `./dev bench`."""
